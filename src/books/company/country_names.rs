//! Finds one of sevDesk's countries by what people call it.

use super::Country;
use crate::books::names;

/// Each entry has a code, and what people type for it besides sevDesk's German and English name.
const OTHER_NAMES: [(&str, &str); 18] = [
    ("AE", "VAE, UAE, Vereinigte Arabische Emirate, United Arab Emirates"),
    ("AT", "A, AUT"),
    ("BE", "BEL, Belgique, België"),
    ("CH", "CHE, Suisse, Svizzera"),
    ("CZ", "CZE, Tschechien, Tschechische Republik, Czechia, Czech Republic"),
    ("DE", "D, DEU, BRD, Bundesrepublik Deutschland"),
    ("DK", "DNK, Danmark"),
    ("ES", "ESP, España"),
    ("FR", "FRA"),
    ("GB", "UK, GB, GBR, Großbritannien, Vereinigtes Königreich, Great Britain, United Kingdom"),
    ("GR", "EL, GRC"),
    ("IT", "ITA, Italia"),
    ("NL", "NLD, Holland, Nederland, The Netherlands"),
    ("PL", "POL, Polska"),
    ("SE", "SWE, Sverige"),
    ("SK", "SVK, Slowakische Republik, Slovak Republic"),
    ("TR", "TUR, Türkei, Türkiye, Turkey"),
    ("US", "USA, Vereinigte Staaten, Vereinigte Staaten von Amerika, United States, United States of America"),
];
const MIN_SIMILARITY: f64 = 0.7;
const MAX_NEAR_MATCHES: usize = 3;

/// Folding would make one of the codes `AE` and `A`, so a short name is compared by its letters.
fn is_same(name: &str, typed: &str) -> bool {
    if name.len() <= 3 {
        name.eq_ignore_ascii_case(&typed.replace(['.', ' '], ""))
    } else {
        names::are_spelled_alike(name, typed)
    }
}

impl Country {
    /// The countries that have this code or name. Several can: sevDesk gives England the code of the United Kingdom.
    pub fn all_called<'a>(countries: &'a [Self], typed: &str) -> Vec<&'a Self> {
        let has_name = |country: &Self, typed: &str| country.names().any(|name| is_same(name, typed));
        let called = |is_called: &dyn Fn(&Self) -> bool| Vec::from_iter(countries.iter().filter(|row| is_called(row)));
        let by_name = called(&|country| has_name(country, typed));
        if !by_name.is_empty() {
            return by_name;
        }
        let entry = OTHER_NAMES.into_iter().find(|(_, names)| names.split(", ").any(|name| is_same(name, typed)));
        let Some((code, names)) = entry else { return called(&|country| is_same(&country.code, typed)) };
        let by_other_name = called(&|country| names.split(", ").any(|name| has_name(country, name)));
        if by_other_name.is_empty() { called(&|country| country.code == code) } else { by_other_name }
    }

    /// The countries whose name is close to a mistyped or shortened one, the closest first.
    pub fn near<'a>(countries: &'a [Self], typed: &str) -> Vec<&'a Self> {
        let typed = names::folded(typed);
        let similarity = |name: &str| {
            let name = names::folded(name);
            let is_part = typed.len() >= 3 && name.contains(&typed);
            strsim::normalized_damerau_levenshtein(&name, &typed).max(if is_part { MIN_SIMILARITY } else { 0.0 })
        };
        let rated = countries.iter().map(|country| (country.names().map(similarity).fold(0.0, f64::max), country));
        let mut near: Vec<_> = rated.filter(|(similarity, _)| *similarity >= MIN_SIMILARITY).collect();
        near.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        near.into_iter().take(MAX_NEAR_MATCHES).map(|(_, country)| country).collect()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        [Some(self.name.as_str()), self.english_name.as_deref()].into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::ReferenceId;

    fn countries() -> Vec<Country> {
        let rows = [
            ("AT", "Österreich", "Austria"),
            ("AE", "Dubai", "Dubai"),
            ("AE", "Vereinigte Arabische Emirate", "United Arab Emirates"),
            ("GB", "England", "England"),
            ("GB", "Großbritannien", "United Kingdom"),
            ("NL", "Niederlande", "Netherlands"),
            ("US", "Amerika", "America"),
        ];
        let country = |(id, (code, name, english)): (u64, (&str, &str, &str))| Country {
            id: ReferenceId(id),
            code: code.into(),
            name: name.into(),
            english_name: Some(english.into()),
        };
        (1..).zip(rows).map(country).collect()
    }

    fn listed(found: Vec<&Country>) -> String {
        Vec::from_iter(found.iter().map(|country| country.name.as_str())).join(", ")
    }

    #[test]
    fn a_country_is_found_by_its_code_and_by_each_of_its_names() {
        for (spellings, expected) in [
            ("at|A|AUT|Osterreich|OESTERREICH|austria", "Österreich"),
            ("UK|U.K.|gb|Grossbritannien|Vereinigtes Königreich", "Großbritannien"),
            ("England", "England"),
            ("USA|U.S.A.|us|United States", "Amerika"),
            ("Holland", "Niederlande"),
            ("AE", "Dubai, Vereinigte Arabische Emirate"),
            ("Atlantis|Schweiz|CHE|.", ""),
        ] {
            for typed in spellings.split('|') {
                assert_eq!(listed(Country::all_called(&countries(), typed)), expected, "{typed}");
            }
        }
    }

    #[test]
    fn a_mistyped_or_shortened_name_has_near_matches() {
        for (typed, expected) in
            [("Östereich", "Österreich"), ("Emirate", "Vereinigte Arabische Emirate"), ("Atlantis", "")]
        {
            assert_eq!(listed(Country::near(&countries(), typed)), expected, "{typed}");
        }
    }
}
