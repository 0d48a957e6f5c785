//! The codes, signs and names by which people give a currency.

use crate::money::Currency;

/// ISO 4217, so that "ISO 9001" and "12 FTE" are not taken for money.
const CODES: &str = "\
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP \
    BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP \
    GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS \
    KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR \
    MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF \
    SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD \
    TZS UAH UGX USD UYU UZS VED VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG";

const OWN_SIGNS: [(&str, &[&str]); 13] = [
    ("GBP", &["£", "pound", "pounds", "sterling", "pound sterling", "pounds sterling"]),
    ("EUR", &["€", "euro", "euros"]),
    ("USD", &["us$", "us $", "$us", "us dollar", "us dollars"]),
    ("AUD", &["a$", "au$"]),
    ("CAD", &["c$", "ca$"]),
    ("NZD", &["nz$"]),
    ("HKD", &["hk$"]),
    ("SGD", &["s$"]),
    ("BRL", &["r$"]),
    ("INR", &["₹"]),
    ("PLN", &["zł"]),
    ("CZK", &["kč"]),
    ("UAH", &["₴"]),
];

const DOLLARS: &[&str] = &["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"];
const CROWNS: &[&str] = &["SEK", "NOK", "DKK", "ISK"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Of(Currency),
    /// A sign that several currencies use, and their codes.
    Shared(&'static str, &'static [&'static str]),
}

impl Sign {
    pub fn read(text: &str) -> Option<Self> {
        let name = text.trim().trim_end_matches('.').to_lowercase();
        match name.as_str() {
            "" => None,
            "$" | "dollar" | "dollars" => Some(Self::Shared("$", DOLLARS)),
            "kr" => Some(Self::Shared("kr", CROWNS)),
            "¥" => Some(Self::Shared("¥", &["JPY", "CNY"])),
            name => match OWN_SIGNS.iter().find(|(_, signs)| signs.contains(&name)) {
                Some((code, _)) => Currency::new(code).map(Self::Of),
                None => Currency::new(name).filter(|it| CODES.contains(it.code())).map(Self::Of),
            },
        }
    }

    /// Its own currency, or else `likely` if that uses this sign.
    pub fn currency(self, likely: Option<Currency>) -> Option<Currency> {
        match self {
            Self::Of(currency) => Some(currency),
            Self::Shared(..) => likely.filter(|likely| self.fits(*likely)),
        }
    }

    pub fn fits(self, currency: Currency) -> bool {
        self.currencies().contains(&currency)
    }

    /// Those that it may stand for, the likeliest first.
    pub fn currencies(self) -> Vec<Currency> {
        match self {
            Self::Of(currency) => vec![currency],
            Self::Shared(_, codes) => codes.iter().copied().filter_map(Currency::new).collect(),
        }
    }

    /// What both signs say of one sum, as in "$500 CAD". `None` if they disagree.
    pub fn and(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Of(currency), sign) | (sign, Self::Of(currency)) => {
                sign.fits(currency).then_some(Self::Of(currency))
            }
            _ => (self == other).then_some(self),
        }
    }

    pub fn unclear(self) -> String {
        let example = self.currencies().first().copied().unwrap_or(Currency::EUR);
        format!("could be in several currencies; write the code, such as {example}")
    }
}
