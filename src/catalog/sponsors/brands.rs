//! The legal names of well-known brands, where no comparison of names could find or confirm them.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::name::Name;

/// The legal names listed for `brand`. An empty list marks a name that is nobody's in particular.
pub fn legal_names(brand: &Name) -> Option<&'static [Name]> {
    static BRANDS: LazyLock<HashMap<String, Vec<Name>>> = LazyLock::new(|| listed().collect());
    BRANDS.get(&brand.key()).map(Vec::as_slice)
}

fn listed() -> impl Iterator<Item = (String, Vec<Name>)> {
    let names = |list: &str| list.split(';').filter_map(Name::of_brand).collect::<Vec<_>>();
    let lines = include_str!("brands.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once('=')).flat_map(move |(brands, legal)| {
        names(brands).into_iter().map(move |brand| (brand.key(), names(legal)))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_brand_is_listed_twice() {
        let mut seen = HashSet::new();
        let repeated: Vec<_> =
            listed().map(|(key, _)| key).filter(|key| !seen.insert(key.clone())).collect();
        assert_eq!(repeated, [""; 0]);
    }
}
