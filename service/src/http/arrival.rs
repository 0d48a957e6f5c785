//! What can be told of a caller who has no credential.

use std::sync::Arc;

use actix_web::HttpRequest;
use actix_web::http::header;
use carryover_kernel::{Arrival, Interface};

use super::Service;
use super::body::text_of;
use super::jar::Jar;

pub fn of(service: &Service, request: &HttpRequest, jar: &Jar, interface: Interface) -> Arrival {
    let held = jar.keys().collect();
    let (kernel, device) = (Arc::clone(&service.kernel), device_name(request));
    Arrival { kernel, interface, device, held, request_id: None }
}

/// "Firefox on Linux", for the history and the list of who can enter.
pub fn device_name(request: &HttpRequest) -> String {
    // Each browser's string also names those after it in these lists.
    const BROWSERS: [(&str, &str); 5] = [
        ("Edg/", "Edge"),
        ("Firefox/", "Firefox"),
        ("Chrome/", "Chrome"),
        ("Safari/", "Safari"),
        ("curl/", "curl"),
    ];
    const SYSTEMS: [&str; 6] = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];
    let agent = text_of(request, header::USER_AGENT).unwrap_or_default();
    let browser =
        BROWSERS.iter().find(|(mark, _)| agent.contains(mark)).map_or("Browser", |(_, name)| name);
    match SYSTEMS.iter().find(|system| agent.contains(**system)) {
        Some(system) => format!("{browser} on {system}"),
        None => browser.to_owned(),
    }
}
