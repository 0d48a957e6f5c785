//! The three interfaces. They translate, and hold no business rule.

mod api;
mod arrival;
mod body;
mod client_address;
mod cors;
mod endpoints;
mod gate;
mod guard;
mod jar;
mod mcp;
mod oauth;
mod problem;
mod web;

use std::net::IpAddr;
use std::sync::Arc;

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceFactory, ServiceRequest, ServiceResponse};
use actix_web::guard::{Any, Get, Head};
use actix_web::http::header;
use actix_web::middleware::{DefaultHeaders, from_fn};
use actix_web::web::{Data, resource, route, scope, to};
use actix_web::{App, HttpRequest, HttpResponse, Route};
use carryover_kernel::{Kernel, PublicUrl, Result, metrics};
pub use client_address::TrustedProxies;
pub use gate::REQUEST_LOG;

use self::problem::Refused;
use crate::catalogue::Catalogue;
use crate::workspace::Options;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; frame-src 'self'; form-action 'self'; \
    manifest-src 'self'; base-uri 'none'; frame-ancestors 'none'";

/// What every handler is given.
pub struct Service {
    kernel: Arc<Kernel>,
    catalogue: Arc<Catalogue>,
    options: Options,
    proxies: TrustedProxies,
}

impl Service {
    pub fn new(
        kernel: Arc<Kernel>,
        catalogue: Arc<Catalogue>,
        options: Options,
        proxies: TrustedProxies,
    ) -> Self {
        Self { kernel, catalogue, options, proxies }
    }

    fn address_of(&self, request: &HttpRequest) -> IpAddr {
        self.proxies.client_of(request)
    }

    /// The server's address as that request knows it.
    fn reached_by(&self, request: &HttpRequest) -> PublicUrl {
        self.kernel.public_url.as_reached(body::text_of(request, header::HOST).unwrap_or_default())
    }
}

pub fn app(
    service: &Data<Service>,
) -> App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody + use<>>,
        Error = actix_web::Error,
        InitError = (),
    > + use<>,
> {
    let headers = DefaultHeaders::new()
        .add(("cache-control", "no-store"))
        .add(("content-security-policy", CONTENT_SECURITY_POLICY))
        // Not `no-referrer`, under which browsers send forms with `Origin: null`.
        .add(("referrer-policy", "same-origin"))
        .add(("x-content-type-options", "nosniff"));
    let guarded = scope("")
        .wrap(from_fn(oauth::challenge))
        .wrap(from_fn(guard::check))
        .configure(mcp::routes)
        .configure(api::routes)
        .configure(|config| endpoints::routes(config, &service.catalogue))
        .configure(|config| web::routes(config, &service.catalogue))
        .default_service(to(web::nowhere));
    App::new()
        .app_data(service.clone())
        .wrap(from_fn(gate::pass))
        .wrap(headers)
        // Outside the guard: probes come by address, not by name.
        .service(
            resource("/healthz").route(reading().to(async || HttpResponse::Ok().body("alive\n"))),
        )
        .service(resource("/readyz").route(reading().to(ready)))
        // And these read no cookie, so any site may call them.
        .configure(oauth::routes)
        .service(guarded)
}

/// Monitors often ask with `HEAD`.
fn reading() -> Route {
    route().guard(Any(Get()).or(Head()))
}

async fn ready(service: Data<Service>) -> Result<HttpResponse, Refused> {
    service.kernel.database.ping().await?;
    Ok(HttpResponse::Ok().body("ready\n"))
}

/// For a port of its own, which the public cannot reach.
pub fn metrics_route(kernel: &Arc<Kernel>) -> actix_web::Resource {
    const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let report = async |kernel: Data<Kernel>| {
        metrics::report(&kernel)
            .map(|text| HttpResponse::Ok().content_type(OPEN_METRICS).body(text))
            .map_err(Refused::from)
    };
    resource("/metrics").app_data(Data::from(Arc::clone(kernel))).route(reading().to(report))
}
