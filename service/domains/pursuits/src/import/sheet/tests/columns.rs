use super::super::Field;
use super::*;

fn answering(columns: &[(Field, &str)]) -> Context {
    let columns = columns.iter().map(|(field, name)| (*field, (*name).into())).collect();
    Context { answers: Answers { columns, ..Answers::default() }, ..context() }
}

/// Reference, title, buyer, status, value and deadline.
fn lines(content: &str, context: &Context) -> Vec<String> {
    let line = |it: Tender| {
        let [reference, buyer] = [it.reference, it.buyer].map(Option::unwrap_or_default);
        let value = it.value.map(|it| it.to_string()).unwrap_or_default();
        let deadline = it.deadline.map(|it| it.format("%F %R").to_string()).unwrap_or_default();
        format!("{reference}|{}|{buyer}|{:?}|{value}|{deadline}", it.title, it.status)
    };
    tenders(content, context).into_iter().map(line).collect()
}

#[test]
fn contracts_finders_download_is_read_as_it_comes() {
    let content = "\"Notice Identifier\",\"Notice Type\",\"Organisation Name\",Status,\"Published Date\",Title,\"Cpv Codes\",Region,\"Closing Date\",\"Value Low\",\"Value High\",\"Awarded Value\",\"Closing Time\"
        N1,Contract,Ashby,Open,2027-01-04T09:00:00Z,Roofs,45261000,Wales,05/02/2027,40000,,,17:00
        N2,Contract,Brill,Open,2027-01-04T09:00:00Z,Drains,,,12/02/2027,80000,120000,,10:00
        N3,Pipeline,Brill,Open,2027-01-04T09:00:00Z,Gates,,,01/01/1,0,0,,00:00
        N4,PreProcurement,Brill,Open,2027-01-04T09:00:00Z,Walls,,,01/01/1970,,,,01:00
        N5,Contract,Brill,Awarded,2027-01-04T09:00:00Z,Paths,,,03/01/2027,5000,0,4000,12:00\n";
    let expected = [
        "N1|Roofs|Ashby|Open|£40,000|2027-02-05 17:00",
        "N2|Drains|Brill|Open|£120,000|2027-02-12 10:00",
        "N3|Gates|Brill|Planned||",
        "N4|Walls|Brill|Planned||",
        "N5|Paths|Brill|Closed|£5,000|2027-01-03 12:00",
    ];
    assert_eq!(lines(content, &context()), expected);
    let details = tenders(content, &context()).remove(0).details;
    assert_eq!((&*details["Cpv Codes"], &*details["Region"]), ("45261000", "Wales"));
}

#[test]
fn buyers_on_contracts_finder_may_share_an_identifier() {
    let content = "Notice Identifier,Notice Type,Organisation Name,Title\n\
        001,Contract,Ashby,Roofs\n001,Contract,Brill,Drains\n\
        002,Contract,Brill,Gates\n002,Pipeline,Brill,Gates\n";
    let expected = ["|Roofs|Ashby|Open||", "|Drains|Brill|Open||", "002|Gates|Brill|Open||"];
    assert_eq!(lines(content, &context()), expected);
    assert_eq!(tenders(content, &context())[1].details["Notice Identifier"], "001");
    assert_eq!(read(content, &context()).unwrap().skipped[0].place, "Row 5");
}

#[test]
fn the_kind_of_notice_says_whether_it_is_open() {
    let kinds = ["UK1: Pipeline notice", "UK4: Tender notice", "Contract award notice"];
    let statuses = column("Notice type", &kinds, |it| Some(format!("{:?}", it.status)));
    assert_eq!(statuses, ["Planned", "Open", "Closed"]);
}

#[test]
fn a_currency_or_a_time_is_read_from_the_next_column() {
    let content = "Title;Value;Currency;Deadline;Time\n\
        A;5;€;2027-02-26T00:00:00Z;Noon\nB;CA$6;;26/02/2027;1700hrs\nC;7;£;26 Feb 2027 9.30;\n\
        D;;;2027-02-26 noon Eastern Standard Time;\n";
    let expected = [
        "|A||Open|€5|2027-02-26 12:00",
        "|B||Open|CAD 6|2027-02-26 17:00",
        "|C||Open|£7|2027-02-26 09:30",
        "|D||Open||2027-02-26 17:00",
    ];
    assert_eq!(lines(content, &context()), expected);
    assert!(matches!(read("Title,Value,Currency\nA,5,$\n", &context()), Err(Trouble::Unclear(_))));
}

#[test]
fn sums_or_dates_under_an_unknown_name_are_asked_about() {
    for (name, cell, field) in
        [("Worth", "£5", Field::Value), ("Return by", "26/02/2027", Field::Deadline)]
    {
        let Err(Trouble::Unclear(questions)) =
            read(&format!("Title,{name}\nRoofs,{cell}\n"), &context())
        else {
            panic!("{name}")
        };
        assert_eq!(questions[0].suggested[&field], name);
    }
    let content = "Title,Clarification date\nRoofs,26/02/2027\n";
    assert_eq!(lines(content, &context()), ["|Roofs||Open||"]);
}

#[test]
fn columns_named_in_two_languages_are_read_by_their_english_ones() {
    let content = "title-titre-fra,title-titre-eng,referenceNumber-numeroReference,\
        tenderClosingDate-appelOffresDateCloture,tenderStatus-appelOffresStatut-eng,\
        contractingEntityName-nomEntitContractante-eng\n\
        Toits,Roofs,pw-7,2027-01-20T15:00:00,Open,Lakes Agency\n";
    assert_eq!(lines(content, &context()), ["pw-7|Roofs|Lakes Agency|Open||2027-01-20 15:00"]);
}

#[test]
fn an_unknown_or_doubtful_header_is_asked_about_and_the_answer_is_remembered() {
    for (header, title) in
        [("Name,Project,Department", "Project"), ("Kontakt,Gegenstand,Department", "Gegenstand")]
    {
        let content = format!("{header}\nJo,Roofs,Ashby\n");
        let Err(Trouble::Unclear(questions)) = read(&content, &context()) else {
            panic!("{header}")
        };
        assert_eq!(questions[0].field, "columns");
        assert_eq!(questions[0].choices[1].meaning, format!("{title}, such as “Roofs”"));

        let answered = answering(&[(Field::Title, title), (Field::Buyer, "Department")]);
        assert_eq!(lines(&content, &answered), ["|Roofs|Ashby|Open||"]);

        let layout = read(&content, &answered).unwrap().layout.unwrap();
        let later = Context { remembered: [(layout.header, layout.chosen)].into(), ..context() };
        assert_eq!(
            lines(&format!("{header}\nBo,Drains,Brill\n"), &later),
            ["|Drains|Brill|Open||"]
        );
    }
}

#[test]
fn an_answer_overrules_a_name_and_must_name_a_column() {
    let content = "Title,Value,Our price\nRoofs,5,6\n";
    assert_eq!(lines(content, &answering(&[(Field::Value, "our price")])), ["|Roofs||Open|£6|"]);
    assert_eq!(lines(content, &answering(&[(Field::Value, "-")])), ["|Roofs||Open||"]);
    let misnamed = read(content, &answering(&[(Field::Value, "Price")]));
    assert!(matches!(misnamed, Err(Trouble::Misanswered("columns", _))), "{misnamed:?}");
    assert!(matches!(read("Title,Value,Value\nA,1,2\n", &context()), Err(Trouble::Unclear(_))));
}
