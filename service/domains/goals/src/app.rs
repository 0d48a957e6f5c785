//! The view that a chat host shows when a goal starts, and that says "carry on".

use carryover_kernel::App;

pub static CONTROLLER: App = App {
    name: "goal-controller",
    title: "Goal controller",
    description: "Shows how a goal stands, and sends the chat one message for each wake.",
    markup: include_str!("../app/card.html"),
    modules: &[include_str!("../app/card.js"), include_str!("../app/controller.js")],
};
