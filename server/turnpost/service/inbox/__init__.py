"""Mail that comes in. It is stored first, by whichever door, and then acted on by the worker."""

from turnpost.service.inbox.acting import act_on_next
from turnpost.service.inbox.intake import JOB, holds_a_deadline, receive
from turnpost.service.inbox.polling import Poller

__all__ = ["JOB", "Poller", "act_on_next", "holds_a_deadline", "receive"]
