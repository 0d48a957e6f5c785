use carryover_kernel::testing::seeded;
use proptest::prelude::*;

use super::*;
use crate::money::Amount;

#[test]
fn sums_read_as_they_were_meant() {
    for (text, meant) in [
        ("£1,200,000", "£1,200,000"),
        ("750,000", "£750,000"),
        ("1.2m", "£1,200,000"),
        ("£1.2 million", "£1,200,000"),
        ("1,2 Mio. €", "€1,200,000"),
        ("EUR 1.200.000,50", "€1,200,000.50"),
        ("1\u{202f}200\u{202f}000,5 eur", "€1,200,000.50"),
        ("CHF 1'200.-", "CHF 1,200"),
        ("₹12,00,000", "INR 1,200,000"),
        ("GBP £750K", "£750,000"),
        ("$500 CAD", "CAD 500"),
        ("US$2bn", "USD 2,000,000,000"),
        ("1.2E+06", "£1,200,000"),
        ("1,2e6EUR", "€1,200,000"),
        ("£.5m", "£500,000"),
        ("0,125", "£0.1250"),
        ("1199999.9999999998", "£1,200,000"),
    ] {
        let read = money(text, Some(Currency::GBP)).map(|sum| sum.to_string());
        assert_eq!(read.as_deref(), Ok(meant), "{text}");
    }
}

#[test]
fn a_doubtful_sum_is_refused_with_its_fix() {
    for (text, problem) in [
        ("1.234", "could be 1234 or 1.234;"),
        ("-£5", "must not be negative"),
        ("(500)", "must not be negative"),
        ("£100k-£200k", "must be one number"),
        ("1,20,0", "must be one number"),
        ("12 34", "must be one number"),
        ("£5 EUR", "must be one number"),
        ("", "must be one number"),
        ("1e30", "must have at most 15 digits"),
        ("5 years", "must be a sum of money"),
        ("$5", "could be in several currencies"),
    ] {
        let refusal = money(text, Some(Currency::GBP)).unwrap_err();
        assert!(refusal.starts_with(problem), "{text}: {refusal}");
    }
    assert!(money("5", None).unwrap_err().starts_with("needs a currency"));
    assert_eq!(money("$5", Currency::new("AUD")).unwrap().to_string(), "AUD 5");
}

#[test]
fn units_can_be_compared() {
    for (text, unit) in [
        ("12", None),
        ("5 Years", Some("year")),
        ("1 yr", Some("year")),
        ("3 case", Some("case")),
        ("2 policies", Some("policy")),
        ("6 months", Some("month")),
        ("12 FTE", Some("fte")),
        ("99.5 %", Some("%")),
        ("2m dollars", Some("$")),
    ] {
        assert_eq!(figure(text).unwrap().unit.as_deref(), unit, "{text}");
    }
    assert!(figure("ISO 9001").is_err());
}

#[test]
fn deadlines_read_as_they_were_meant() {
    let london = Zone::named(Some("Europe/London"));
    for (text, meant) in [
        ("2027-02-01", "2027-02-01T23:59:59Z"),
        ("20270701", "2027-07-01T22:59:59Z"),
        ("2027-07-01T12:00", "2027-07-01T11:00:00Z"),
        ("2027-07-01T12:00:30.250Z", "2027-07-01T12:00:30Z"),
        ("2027-07-01T12:00:00-05:30", "2027-07-01T17:30:00Z"),
        ("2027/7/1 12:00 +0200", "2027-07-01T10:00:00Z"),
        ("31/03/2027 17:00", "2027-03-31T16:00:00Z"),
        ("3/31/27 5:00:00 PM", "2027-03-31T16:00:00Z"),
        ("02.02.2027", "2027-02-02T23:59:59Z"),
        ("01-Feb-27", "2027-02-01T23:59:59Z"),
        ("Sept. 3rd, 2027 at 12 a.m.", "2027-09-02T23:00:00Z"),
        ("12 noon on Monday 1st of March 2027", "2027-03-01T12:00:00Z"),
        ("12:00 - 1 March 2027", "2027-03-01T12:00:00Z"),
        ("1. März 2027, 5.30pm (CET)", "2027-03-01T16:30:00Z"),
        ("1 March 2027 midnight", "2027-03-01T23:59:59Z"),
        ("2027-03-01 12:00 EST", "2027-03-01T17:00:00Z"),
        ("1 July 2027 2pm ET", "2027-07-01T18:00:00Z"),
        ("2pm, 1 July 2027 (AEST)", "2027-07-01T04:00:00Z"),
        ("12:00 GMT+2 1 March 2027", "2027-03-01T10:00:00Z"),
        ("12:00 CET - 1 March 2027", "2027-03-01T11:00:00Z"),
        ("1 March 2027 12:00 (UTC-05:30)", "2027-03-01T17:30:00Z"),
        ("1 March 2027 12:00 (+01:00)", "2027-03-01T11:00:00Z"),
        ("1 July 2027 12:00 UK time", "2027-07-01T11:00:00Z"),
        ("1 July 2027 12:00 local time", "2027-07-01T11:00:00Z"),
        ("2027-03-01+01:00", "2027-03-01T22:59:59Z"),
        ("2027-03-28 01:30", "2027-03-28T01:30:00Z"),
    ] {
        assert_eq!(deadline(text, &london), Ok(meant.parse().unwrap()), "{text}");
    }
}

#[test]
fn a_doubtful_date_is_refused_with_its_fix() {
    for (text, problem) in [
        ("01/02/2027", "could be 1 February 2027 or 2 January 2027;"),
        ("29/02/2027", "is not a day in the calendar"),
        ("0027-03-01", "is not a day in the calendar"),
        ("2027-03-01 25:00", "has a time that no clock shows"),
        ("2027-03-01 12:00 IST", "must be a date"),
        ("March 2027", "must be a date"),
        ("1 March", "must be a date"),
        ("46447", "must be a date"),
    ] {
        let refusal = day(text).unwrap_err();
        assert!(refusal.starts_with(problem), "{text}: {refusal}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn what_is_displayed_reads_back(
        digits in 0..10_i64.pow(15),
        dropped in 0..15_u32,
        places in 0..=3_u32,
        code in "GBP|EUR|[A-Z]{3}",
    ) {
        let amount = Amount::from_thousandths(digits / 10_i64.pow(dropped) * 10_i64.pow(places));
        let sum = Money { amount: amount.unwrap(), currency: Currency::new(&code).unwrap() };
        prop_assert_eq!(money(&sum.to_string(), None), Ok(sum));
        prop_assert_eq!(figure(&sum.amount.to_string()).unwrap().amount, sum.amount);
        prop_assert_eq!(figure(&sum.amount.plain()).unwrap().amount, sum.amount);
    }

    #[test]
    fn no_text_panics(text in r"([0-9]{1,9}|[-+.,:/ '’£€$eEmTZ]|pm|noon|mar|\PC){0,12}") {
        let _ = (money(&text, None), deadline(&text, &Zone::named(None)), Moment::from_serial(&text));
    }
}
