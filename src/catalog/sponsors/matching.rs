//! Which of a register's entries are a given employer. When that is unsure, none are.
//!
//! A name alone proves little: many small companies share an everyday word. So the less distinctive
//! the name, and the more the entry adds to it, the more that entry must stand out among its rivals.

use super::name::{Name, lists};

/// Words that a company adds to its brand to make a legal name.
const CORPORATE_WORDS: &str = "ai app brands business com communications computing corporate data \
    digital enterprises financial games global grp holding holdings hq industries interactive intl \
    io labs media mgmt networks of online operating operations opco payments platform platforms \
    robotics security software studios sys tech us usa america americas north worldwide natl \
    association";
/// The same, but as often the mark of an unrelated consultancy.
const AGENCY_WORDS: &str = "advisory consulting information solns svcs";

/// Fewer approvals than this, ever, could be any corner shop of that name.
const FEWEST_FOR_ORDINARY: i64 = 3;
/// Approvals in a year that make a filer a sizeable employer, and a household name.
const SIZEABLE: i64 = 25;
const HOUSEHOLD: i64 = 150;
/// The percentage of its namesakes' approvals that makes one company the obvious bearer of a name.
const OBVIOUS_SHARE: i64 = 70;
/// An exact name is not shown alone beside a namesake this many times its size.
const DWARFED_BY: i64 = 10;

/// One spelling of a name in the H-1B register.
#[derive(Debug, Clone)]
pub struct Petitioner {
    pub entry: String,
    /// The last four digits, where the register has them.
    pub tax_id: Option<i64>,
    pub approvals: i64,
    pub best_year: i64,
}

impl Petitioner {
    pub fn shares_tax_id(&self, other: &Self) -> bool {
        self.tax_id.is_some() && self.tax_id == other.tax_id
    }
}

/// What an entry adds to the name that was sought, nearest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Addition {
    Nothing,
    Corporate,
    Agency,
    Other,
}

impl Addition {
    fn to(name: &Name, entry: &str) -> Option<Self> {
        let of_word = |word: &String| match word {
            _ if lists(CORPORATE_WORDS, word) => Self::Corporate,
            _ if lists(AGENCY_WORDS, word) => Self::Agency,
            _ => Self::Other,
        };
        let names = Name::all_in(entry);
        let additions = names.iter().filter_map(|known| known.after(name));
        additions.map(|words| words.iter().map(of_word).max().unwrap_or(Self::Nothing)).min()
    }
}

/// The spellings under which one legal entity files.
struct Entity<'a> {
    spellings: Vec<&'a Petitioner>,
    addition: Addition,
}

impl Entity<'_> {
    fn approvals(&self) -> i64 {
        self.spellings.iter().map(|spelling| spelling.approvals).sum()
    }

    fn best_year(&self) -> i64 {
        self.spellings.iter().map(|spelling| spelling.best_year).max().unwrap_or(0)
    }

    /// Whether `name` is only the start of a longer trading name, where the register cut it off.
    fn is_cut_to(&self, name: &Name) -> bool {
        let trading = self.spellings.iter().flat_map(|one| Name::all_in(&one.entry).split_off(1));
        let mut additions = trading.filter_map(|known| known.after(name).map(<[_]>::len));
        additions.any(|words| words > 0)
    }
}

/// The entities whose names begin with `name`, largest first.
fn entities<'a>(name: &Name, found: &'a [Petitioner]) -> Vec<Entity<'a>> {
    let mut entities: Vec<Entity> = Vec::new();
    for petitioner in found {
        let Some(addition) = Addition::to(name, &petitioner.entry) else { continue };
        match entities.iter_mut().find(|entity| entity.spellings[0].shares_tax_id(petitioner)) {
            Some(entity) => {
                entity.spellings.push(petitioner);
                entity.addition = entity.addition.min(addition);
            }
            None => entities.push(Entity { spellings: vec![petitioner], addition }),
        }
    }
    entities.sort_by_key(|entity| -entity.approvals());
    entities
}

fn spellings<'a>(entities: &[&Entity<'a>]) -> Vec<Petitioner> {
    entities.iter().flat_map(|entity| &entity.spellings).copied().cloned().collect()
}

/// The petitioners among `found` whose legal name is known to be `legal`.
pub fn by_legal_name(legal: &Name, found: &[Petitioner]) -> Vec<Petitioner> {
    let is_named = |one: &&Petitioner| {
        Name::all_in(&one.entry).first().is_some_and(|name| name.key() == legal.key())
    };
    let entities = entities(legal, found);
    let named = entities.iter().filter(|entity| entity.spellings.iter().any(is_named));
    spellings(&without_small_namesakes(legal, named.collect()))
}

/// The petitioners among `found` that are surely the employer known as `brand`.
pub fn by_brand(brand: &Name, found: &[Petitioner]) -> Vec<Petitioner> {
    let entities = entities(brand, found);
    let total: i64 = entities.iter().map(Entity::approvals).sum();
    let sum = |chosen: &[&Entity]| chosen.iter().map(|entity| entity.approvals()).sum::<i64>();
    let is_obvious = |chosen: &[&Entity]| sum(chosen) * 100 >= total * OBVIOUS_SHARE;
    let is_ordinary = brand.is_ordinary();

    let exact = entities.iter().filter(|entity| entity.addition == Addition::Nothing);
    let exact = exact.filter(|entity| !(is_ordinary && entity.is_cut_to(brand)));
    let mut chosen = without_small_namesakes(brand, exact.collect());

    let extended = entities
        .iter()
        .filter(|entity| matches!(entity.addition, Addition::Corporate | Addition::Agency));
    let has_exact = !chosen.is_empty();
    chosen.extend(extended.clone().filter(|entity| {
        let is_doubtful = is_ordinary || (entity.addition == Addition::Agency && !has_exact);
        entity.best_year() >= if is_doubtful { HOUSEHOLD } else { SIZEABLE }
    }));
    if chosen.is_empty() && !is_ordinary {
        let largest = extended.take(1).filter(|entity| entity.addition == Addition::Corporate);
        chosen.extend(largest);
    }

    let is_sure = match (is_ordinary, has_exact) {
        (false, true) => sum(&chosen) * DWARFED_BY > total,
        (true, true) if chosen[0].best_year() >= SIZEABLE => sum(&chosen) * 2 > total,
        (true, _) => sum(&chosen) >= FEWEST_FOR_ORDINARY && is_obvious(&chosen),
        (false, false) => is_obvious(&chosen),
    };
    if is_sure { spellings(&chosen) } else { Vec::new() }
}

/// An ordinary name belongs to its largest bearer, and to any other that is sizeable.
fn without_small_namesakes<'e, 'a>(
    name: &Name,
    mut bearers: Vec<&'e Entity<'a>>,
) -> Vec<&'e Entity<'a>> {
    if name.is_ordinary() && !bearers.is_empty() {
        let others = bearers.split_off(1);
        bearers.extend(others.into_iter().filter(|entity| entity.best_year() >= SIZEABLE));
    }
    bearers
}

/// Whether an entry of the UK register is the employer called `name`. That register tells nothing
/// of size, so an ordinary name counts only for the local company of a well-known brand.
pub fn is_licensee(name: &Name, is_well_known: bool, entry: &str) -> bool {
    let names = Name::all_in(entry);
    let is_same = |known: &Name| known.key() == name.key();
    if name.is_ordinary() {
        is_well_known && names.first().is_some_and(|legal| is_same(legal) && legal.is_regional)
    } else {
        names.iter().any(is_same)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a name, its tax digits and its approvals in one year.
    fn matched(brand: &str, register: &[(&str, i64, i64)]) -> Vec<String> {
        let petitioner = |&(entry, tax_id, approvals): &(&str, i64, i64)| Petitioner {
            entry: entry.to_owned(),
            tax_id: Some(tax_id),
            approvals,
            best_year: approvals,
        };
        let found: Vec<_> = register.iter().map(petitioner).collect();
        let chosen = by_brand(&Name::of_brand(brand).unwrap(), &found);
        chosen.into_iter().map(|petitioner| petitioner.entry).collect()
    }

    #[test]
    fn a_tiny_exact_name_never_stands_alone_beside_a_large_one() {
        let both = [("QUILLON", 1, 3), ("QUILLON SYSTEMS LLC", 2, 700)];
        assert_eq!(matched("Quillon", &both), ["QUILLON", "QUILLON SYSTEMS LLC"]);
        assert!(matched("Quillon", &[("QUILLON", 1, 3), ("QUILLON DAIRY", 2, 700)]).is_empty());
    }

    #[test]
    fn a_small_namesake_is_left_out_but_a_former_name_is_not() {
        let register = [
            ("QUILLON INC", 1, 40),
            ("QUILLON NETWORKS INC", 1, 9),
            ("QUILLON TECHNOLOGIES INC", 2, 5),
            ("QUILLONDALE INC", 3, 900),
        ];
        assert_eq!(matched("quillon", &register), ["QUILLON INC", "QUILLON NETWORKS INC"]);
    }

    #[test]
    fn a_coined_name_may_gain_a_corporate_word_if_it_has_no_rival() {
        let labs = ("QUILLON LABS INC", 1, 2);
        assert_eq!(matched("Quillon", &[labs]), [labs.0]);
        assert!(matched("Quillon", &[labs, ("QUILLON AI INC", 2, 2)]).is_empty());
        assert!(matched("Quillon", &[("QUILLON SOLUTIONS LLC", 1, 9)]).is_empty());
    }

    #[test]
    fn an_everyday_word_needs_more_proof() {
        assert!(matched("Walnut", &[("WALNUT TECHNOLOGIES INC", 1, 40)]).is_empty());
        assert!(matched("Walnut", &[("WALNUT LLC", 1, 1)]).is_empty());
        assert!(matched("Walnut", &[("WALNUT INC", 1, 8), ("WALNUT HEALTH", 2, 9)]).is_empty());
        assert_eq!(matched("Walnut", &[("WALNUT INC", 1, 8)]), ["WALNUT INC"]);
        assert_eq!(matched("Walnut", &[("WALNUT TECHNOLOGIES INC", 1, 900)]).len(), 1);
    }

    #[test]
    fn a_trading_name_that_was_cut_off_is_not_a_name() {
        let register = [("ORMOND LLC DBA ASH", 1, 30), ("ORMOND LLC DBA ASH AND OAK", 1, 9)];
        assert!(matched("Ash", &register).is_empty());
        assert_eq!(matched("Ash & Oak", &register), ["ORMOND LLC DBA ASH AND OAK"]);
    }

    #[test]
    fn a_shop_that_trades_under_an_everyday_word_is_no_licensee() {
        let walnut = Name::of_brand("Walnut").unwrap();
        assert!(!is_licensee(&walnut, true, "Ormond UK Ltd t/a The Walnut"));
        assert!(!is_licensee(&walnut, false, "Walnut (UK) Limited"));
        assert!(is_licensee(&walnut, true, "Walnut (UK) Limited"));
    }
}
