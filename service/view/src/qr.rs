//! A link for a phone's camera.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use carryover_kernel::{Refusal, Result};
use qrcode::QrCode;
use qrcode::render::svg;

/// As a `data:` address, so that it is there when the page is printed, and is never requested.
pub fn qr_code(link: &str) -> Result<String> {
    let code = QrCode::new(link).map_err(Refusal::internal)?;
    let image = code.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(format!("data:image/svg+xml;base64,{}", STANDARD.encode(image)))
}
