// A list that this browser had and the server didn't play. It is offered until it is used or discarded.

import { say } from "./notices.js";
import { shelf } from "./shelf.js";

export function leftOver(gameId, draft) {
  const kept = shelf(`${gameId} left over`);

  function offer(open) {
    if (!kept.get()) return;
    const { orders, cause = "" } = kept.get();
    const reuse = () => (draft.editable ? (draft.set(orders), kept.clear()) : offer(open));
    say("left over", `${cause} The list that you had here is kept${open ? "" : " for your next move"}.`, {
      actions: { ...(open && { "Use it as my draft": reuse }), "Discard it": kept.clear },
    });
  }

  return { keep: (orders, cause) => kept.put({ orders, cause }), offer };
}
