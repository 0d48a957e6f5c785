//! For each domain: what a person relies on there, and all that others can do to it.

mod briefings;
mod goals;
mod household;
mod pursuits;
mod workshop;
