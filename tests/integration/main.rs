//! Each test gets a real server and a fresh database, and its name is the promise that it checks.

mod access;
mod bad_input;
mod briefings;
mod buttons;
mod contract;
mod furnished;
mod goals;
mod guides;
mod hosting;
mod household;
mod isolation;
mod jobs;
mod lifecycle;
mod mcp;
mod moving;
mod oauth;
mod overview;
mod pages;
mod paging;
mod process;
mod pursuits;
mod retries;
mod secret;
mod support;
mod upgrades;
mod workshop;
