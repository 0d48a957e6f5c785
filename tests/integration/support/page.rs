//! Reading pages and sending their forms, as a browser without script would.

use reqwest::Method;
use scraper::{ElementRef, Html, Selector};

use super::{Answer, Client};

pub fn selector(css: &str) -> Selector {
    Selector::parse(css).unwrap()
}

impl Answer {
    /// The text of all that matches, with its spacing tidied.
    pub fn text_of(&self, css: &str) -> String {
        let html = Html::parse_document(&self.text);
        let texts: Vec<String> =
            html.select(&selector(css)).map(|found| found.text().collect()).collect();
        texts.join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn attributes(&self, css: &str, name: &str) -> Vec<String> {
        let html = Html::parse_document(&self.text);
        html.select(&selector(css))
            .filter_map(|found| found.attr(name))
            .map(str::to_owned)
            .collect()
    }

    /// What the form would send if nobody touched it.
    pub fn fields(&self, form: &str) -> Vec<(String, String)> {
        let html = Html::parse_document(&self.text);
        let form = html
            .select(&selector(form))
            .next()
            .unwrap_or_else(|| panic!("no {form} in {}", self.text));
        let value = |control: ElementRef| match (control.value().name(), control.attr("type")) {
            ("textarea", _) => Some(control.text().collect()),
            ("select", _) => {
                control.select(&selector("[selected]")).next()?.attr("value").map(str::to_owned)
            }
            (_, Some("checkbox")) => {
                control.attr("checked").map(|_| control.attr("value").unwrap_or("true").to_owned())
            }
            _ => control.attr("value").map(str::to_owned),
        };
        let controls = selector("input, textarea, select");
        form.select(&controls)
            .filter_map(|each| Some((each.attr("name")?.to_owned(), value(each)?)))
            .collect()
    }

    pub fn field(&self, form: &str, name: &str) -> String {
        self.fields(form).into_iter().find(|(each, _)| each == name).unwrap().1
    }
}

impl Client {
    /// Sends a form that `page` drew at `path`, and follows the redirect if there is one.
    pub async fn submit(
        &self,
        path: &str,
        page: &Answer,
        form: &str,
        typed: &[(&str, &str)],
    ) -> Answer {
        let mut fields = page.fields(form);
        fields.retain(|(name, _)| !typed.iter().any(|(each, _)| each == name));
        fields.extend(typed.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())));
        let request = self.request(Method::POST, path).header("accept", "text/html");
        self.follow(self.send(request.form(&fields)).await).await
    }

    /// Opens a page and sends one of its forms.
    pub async fn fill(&self, path: &str, form: &str, typed: &[(&str, &str)]) -> Answer {
        self.submit(path, &self.get(path).await, form, typed).await
    }
}
