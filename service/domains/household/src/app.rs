//! The cards that a chat host shows: the feed, a proposal, what was settled, and the ledger.

use carryover_kernel::App;

pub static CARDS: App = App {
    name: "household-cards",
    title: "Household cards",
    description: "Follows a request for cover, takes the person's yes or no, and shows the ledger.",
    markup: include_str!("../app/cards.html"),
    modules: &[include_str!("../app/cards.js"), include_str!("../app/follow.js")],
};
