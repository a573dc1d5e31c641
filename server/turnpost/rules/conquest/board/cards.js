// The cards: what each does, and what it must be aimed at.

/** A target is an order's field, the question to ask, and which of the desk's `choices` may answer it. */
const own = (question) => ["territory", question, "mine"];

export const CARDS = {
  reinforcement: { does: "More armies to deploy this turn.", targets: [] },
  order_priority: { does: "You move earlier this turn.", targets: [] },
  order_delay: { does: "Your moves below it wait for everyone else's.", targets: [] },
  blockade: {
    does: "After the attacks, your territory turns neutral and its armies multiply.",
    targets: [["territory", "Choose the territory to blockade.", "mineOrAttacked"]],
  },
  emergency_blockade: {
    does: "Before the attacks, your territory turns neutral and its armies multiply.",
    targets: [own("Choose the territory to blockade.")],
  },
  airlift: {
    does: "Flies armies between any two of your team's territories.",
    targets: [["from", "Choose where the airlift takes off.", "ours"], ["to", "Choose where it lands.", "ours"]],
  },
  gift: {
    does: "Gives away a territory with its armies.",
    targets: [own("Choose the territory to give away."), ["seat", "Who gets it?", "others"]],
  },
  bomb: {
    does: "Kills half the armies in a territory next to yours.",
    targets: [["territory", "Choose the territory to bomb.", "bordering"]],
  },
  spy: { does: "Shows one seat's land.", targets: [["seat", "Whom do you spy on?", "rivals"]] },
  reconnaissance: {
    does: "Shows a territory and its neighbours.",
    targets: [["territory", "Choose any territory to scout.", "anywhere"]],
  },
  surveillance: { does: "Shows a whole bonus.", targets: [["bonus", "Which bonus do you watch?", "bonuses"]] },
  diplomacy: {
    does: "From next turn, two seats can't attack each other.",
    targets: [["seat", "Who is to keep the peace?", "seats"], ["partner", "With whom?", "seats"]],
  },
  sanctions: { does: "From next turn, cuts a seat's income.", targets: [["seat", "Whose income do you cut?", "rivals"]] },
};

export const kindOf = (order) => (order.type === "card" ? order.card : order.type);

/** The order for a card whose targets have all been named. */
export function cardOrder({ card, partner, ...targets }) {
  return { type: "card", card, ...(partner ? { seats: [targets.seat, partner] } : targets) };
}
