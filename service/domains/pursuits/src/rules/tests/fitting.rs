use super::*;

fn list(text: &str) -> Vec<String> {
    text.split(", ").filter(|item| !item.is_empty()).map(Into::into).collect()
}

fn tender(title: &str, description: &str, codes: &str, regions: &str) -> Tender {
    let mut scope = Scope { regions: list(regions), ..Scope::default() };
    scope.set_codes(list(codes));
    Tender {
        title: title.into(),
        description: Some(description.into()),
        scope,
        ..Tender::default()
    }
}

#[test]
fn a_tender_is_outside_only_by_what_it_says_itself() {
    let fit = Fit {
        words: list("website, IT support, accessib*"),
        cpv_prefixes: list("72400000-4"),
        regions: list("South East, London"),
        min_value: pounds(10_000),
        max_value: pounds(500_000),
    };
    let fit = fit.checked().unwrap();
    let valued = |units| Tender { value: pounds(units), ..tender("Website", "", "", "") };
    for (tender, misfit) in [
        (tender("Two new WEBSITES", "", "", ""), None),
        (tender("Audit", "Of accessibility.", "", "UKJ14"), None),
        (tender("Portal", "", "72413000", "Any region"), None),
        (tender("Anything digital", "", "72000000", "England"), None),
        (tender("Website", "", "79340000", "Reading"), None),
        (valued(500_000), None),
        (valued(1), None),
        (tender("Benefit support", "", "", ""), Some("it has none of your words")),
        (
            tender("Home care", "See our website.", "85000000", ""),
            Some("it is filed under CPV 85000000"),
        ),
        (tender("Website", "", "", "TLM, Wales"), Some("it is in Scotland (TLM), Wales")),
        (valued(9_999), Some("its value is below £10,000")),
        (valued(10_000_000), Some("its value is above £500,000")),
    ] {
        assert_eq!(fit.misfit(&tender).as_deref(), misfit, "{tender:?}");
        assert_eq!(Fit::default().misfit(&tender), None);
    }
}

#[test]
fn a_code_stands_for_the_digits_before_its_zeros() {
    let prefixes = ["72", "30000000-9", "7241*", "50100000", "7", "IT"].map(Cpv::prefix_of);
    assert_eq!(prefixes, [Some("72"), Some("30"), Some("7241"), Some("501"), None, None]);
}
