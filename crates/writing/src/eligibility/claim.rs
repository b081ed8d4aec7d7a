//! Reads a sentence on work rights into claims that can be true or false.

use std::ops::Range;
use std::sync::LazyLock;

use jobwire_geo as geo;
use jobwire_protocol::RightKind;
use jobwire_text as text;

use crate::lexicon::Lexicon;
use crate::prose::{Word, split};

static WORDS: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::new(include_str!("words.txt")));

#[derive(Debug, Clone, PartialEq)]
pub enum Predicate {
    Authorized {
        terms: Vec<Term>,
    },
    /// `routes` is empty where any visa is meant.
    NeedsSponsor {
        when: When,
        routes: Vec<RightKind>,
    },
    /// Holds one of these.
    Holds {
        kinds: Vec<RightKind>,
    },
}

/// What an authorisation must also be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Term {
    Unsponsored(When),
    Later,
    Lasting,
    AnyEmployer,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum When {
    Today,
    Ever,
}

#[derive(Debug, Clone)]
pub struct Claim {
    pub predicate: Predicate,
    pub is_negated: bool,
    /// Empty when the claim names none.
    pub places: Vec<&'static str>,
    /// "In the US or Canada": one of the places is enough.
    pub in_any_place: bool,
}

#[derive(Debug)]
pub struct Sentence {
    pub claims: Vec<Claim>,
    /// Its claims are joined by "or".
    pub offers_a_choice: bool,
    /// "Now or in the future" names none.
    pub names_a_time: bool,
    tokens: Vec<Token>,
}

#[derive(Debug, Clone)]
struct Token {
    class: &'static str,
    places: Vec<&'static str>,
}

impl Sentence {
    pub fn read(sentence: &str, employer: &str) -> Self {
        let tokens = tokens(sentence, employer);
        let is_any_time = ["now", "or", "later"].iter().all(|class| has(&tokens, &[class]))
            && !has(&tokens, &["and"]);
        let names_a_time = has(&tokens, &["now", "later"]) && !is_any_time;
        let mut claims = Vec::new();
        let mut offers_a_choice = false;
        for clause in clauses(&tokens) {
            offers_a_choice |= !claims.is_empty() && has(&clause[..1], &["or"]);
            claims.extend(claim(clause));
        }
        Self { claims, offers_a_choice, names_a_time, tokens }
    }

    pub fn is_understood(&self) -> bool {
        let count = |class| self.tokens.iter().filter(|token| token.class == class).count();
        let negated = self.claims.iter().filter(|claim| claim.is_negated).count();
        let is_unsponsored = |claim: &Claim| match &claim.predicate {
            Predicate::Authorized { terms } => {
                terms.iter().any(|term| matches!(term, Term::Unsponsored(_)))
            }
            _ => false,
        };
        // "Are you eligible for OPT?" and "Will you need a green card?" ask no present status.
        let only_holds = !self.claims.is_empty()
            && self.claims.iter().all(|claim| matches!(claim.predicate, Predicate::Holds { .. }));
        let looks_ahead = has(&self.tokens, &["allowed", "able", "need", "later", "sponsor"]);
        let asks_something_else = has(&self.tokens, &["unknown"]) || only_holds && looks_ahead;
        !asks_something_else
            && (count("upkeep") == 0 || count("sponsor") > 0)
            && (self.claims.is_empty() || count("not") == negated)
            && (count("without") == 0 || self.claims.iter().any(is_unsponsored))
    }

    /// False where sponsorship is named and no claim says what of it: "sponsorship is no issue".
    pub fn accounts_for_a_sponsor(&self) -> bool {
        let speaks_of_one = |claim: &Claim| match &claim.predicate {
            Predicate::Authorized { terms } => {
                terms.iter().any(|it| matches!(it, Term::Unsponsored(_)))
            }
            Predicate::NeedsSponsor { .. } => true,
            Predicate::Holds { .. } => false,
        };
        !has(&self.tokens, &["sponsor"]) || self.claims.iter().any(speaks_of_one)
    }

    /// "What is your visa status?", or a bare label such as "Work authorization".
    pub fn asks_for_status(&self) -> bool {
        let is_label = self.tokens.first().is_some_and(|first| first.class != "plain")
            && !has(&self.tokens, &["need", "allowed", "able", "later", "sponsor", "citizen"]);
        (has(&self.tokens, &["what"]) || is_label)
            && has(&self.tokens, &["permit", "visa", "sponsor", "allowed"])
    }

    pub fn places(&self) -> Vec<&'static str> {
        places(&self.tokens)
    }

    pub fn names_a_place(&self) -> bool {
        has(&self.tokens, &["place"])
    }
}

fn tokens(sentence: &str, employer: &str) -> Vec<Token> {
    let words = split(sentence);
    let folded: Vec<&str> = words.iter().map(|word| word.folded.as_str()).collect();
    let employer = text::words(employer).concat();
    let mut tags = WORDS.tag(&folded).into_iter();
    let mut tokens = Vec::new();
    let mut taken = 0;
    while let Some(tag) = tags.find(|tag| tag.words.start >= taken) {
        let start = tag.words.start;
        let mut token = Token { class: tag.class.unwrap_or("unknown"), places: Vec::new() };
        taken = tag.words.end;
        let may_name_a_place = tag.class.is_none() || folded[start..].starts_with(&["u", "s"]);
        if let Some(bloc @ ("eu" | "eea")) = tag.class {
            let belongs = if bloc == "eu" { geo::is_eu } else { geo::has_free_movement };
            let places = geo::all_countries().filter(|country| belongs(country)).collect();
            token = Token { class: "place", places };
        } else if may_name_a_place && let Some((name, country)) = place_at(sentence, &words, start)
        {
            token = Token { class: "place", places: vec![country] };
            taken = name.end;
        } else if tag.class.is_none() && is_harmless(folded[start], &employer) {
            token.class = "plain";
        }
        // Examples illustrate the question and do not change it.
        let bracket = sentence[..words[start].span.start].rfind(['(', ')']);
        let is_aside = bracket.is_some_and(|at| sentence[at..].starts_with('('));
        let aside = bracket.filter(|_| is_aside).and_then(|at| sentence[at..].split(')').next());
        let is_example = has(&tokens, &["example"]) && (is_aside || is_kind(token.class))
            || aside.is_some_and(|aside| aside.contains("etc"));
        if token.class == "unable" {
            tokens.push(Token { class: "not", places: Vec::new() });
            token.class = "able";
        }
        if !(is_example || is_aside && is_kind(token.class) && has(&tokens, &["sponsor"])) {
            tokens.push(token);
        }
    }
    tokens
}

/// The employer's name, or a letter left over from "Acme's" or "autorisé(e)".
fn is_harmless(word: &str, employer: &str) -> bool {
    word == "s" || word.len() > 2 && employer.contains(word)
}

/// The longest name of a country, or of its people, that starts at a word.
fn place_at(sentence: &str, words: &[Word], start: usize) -> Option<(Range<usize>, &'static str)> {
    let name = |end: usize| &sentence[words[start].span.start..words[end - 1].span.end];
    let mut ends = (start + 1..=words.len().min(start + 5)).rev();
    let whole = ends.find_map(|end| Some((start..end, geo::country_code(name(end))?)));
    whole.or_else(|| match geo::countries_named(&format!("{} citizen", name(start + 1)))[..] {
        [country] if words[start].folded != "us" => Some((start..start + 1, country)),
        _ => None,
    })
}

/// Cuts before a conjunction that starts a second claim.
fn clauses(tokens: &[Token]) -> Vec<&[Token]> {
    let mut clauses = Vec::new();
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let lead = ["plain", "now", "later", "not", "place", "lasting"];
        let next = tokens[at + 1..].iter().find(|token| !lead.contains(&token.class));
        let current = &tokens[start..at];
        let opens_a_claim = next.is_some_and(|next| match next.class {
            "need" | "will_need" | "allowed" | "able" => true,
            "permit" => !has(current, &["need", "will_need", "without"]),
            class if is_kind(class) => !has(current, &["need", "will_need", "without", "sponsor"]),
            _ => false,
        });
        if matches!(token.class, "and" | "or") && opens_a_claim && !claim(current).is_empty() {
            clauses.push(current);
            start = at;
        }
    }
    clauses.extend(Some(&tokens[start..]).filter(|rest| !rest.is_empty()));
    clauses
}

fn claim(clause: &[Token]) -> Vec<Claim> {
    let first = |classes: &[&str]| clause.iter().position(|token| classes.contains(&token.class));
    let is_today = has(clause, &["now"]) && !has(clause, &["later", "will_need"]);
    let when = if is_today { When::Today } else { When::Ever };
    let help = ["sponsor", "visa", "permit", "h1b"];
    let without = first(&["without"]).filter(|&at| has(&clause[at..], &help));
    let body = &clause[..without.unwrap_or(clause.len())];
    let need = first(&["need", "will_need"]).filter(|&at| at < body.len() && has(body, &help));
    let may_work = has(body, &["permit"])
        || has(body, &["allowed"]) && has(body, &["work", "any_employer", "place"])
        || has(body, &["able"]) && has(body, &["work"]) && has(clause, &["place", "without"])
        || has(body, &["allowed", "able", "work"]) && without.is_some();
    let is_negated = |end: usize| has(&clause[..end], &["not"]);
    let claim = |predicate, is_negated| Claim {
        predicate,
        is_negated,
        places: places(clause),
        in_any_place: clause
            .windows(2)
            .any(|pair| pair[0].class == "place" && matches!(pair[1].class, "or" | "place")),
    };

    let mut claims = Vec::new();
    // In "need a sponsor for an H-1B", the status is sought and not held.
    let held = &body[..need.or(first(&["sponsor"])).unwrap_or(body.len()).min(body.len())];
    if let Some(at) = held.iter().position(|token| is_kind(token.class)) {
        claims.push(claim(Predicate::Holds { kinds: kinds(held) }, is_negated(at)));
    }
    let allowed = first(&["allowed", "able", "permit"]).filter(|_| may_work);
    let sponsor = first(&["sponsor", "visa"]);
    // "Will you need a sponsor to be authorized" asks only of the need.
    let allowed = allowed.filter(|&at| {
        need.is_none_or(|need| at < need && sponsor.is_some_and(|sponsor| sponsor > at))
    });
    if let Some(at) = allowed.or(without.filter(|_| may_work)) {
        let terms = [
            without.map(|_| Term::Unsponsored(when)),
            first(&["later"]).filter(|_| without.or(need).is_none()).map(|_| Term::Later),
            first(&["lasting"]).map(|_| Term::Lasting),
            first(&["any_employer"]).map(|_| Term::AnyEmployer),
        ];
        let terms = terms.into_iter().flatten().collect();
        claims.push(claim(Predicate::Authorized { terms }, is_negated(at)));
    }
    if let Some(at) = need {
        // "No" may come after the verb: "I need no visa", "ich brauche kein Visum".
        let end = sponsor.map_or(at, |sponsor| sponsor.max(at));
        let start = allowed.unwrap_or_default();
        let routes = if has(clause, &["upkeep", "or"]) { Vec::new() } else { kinds(&body[at..]) };
        claims.push(claim(
            Predicate::NeedsSponsor { when, routes },
            has(&clause[start..end], &["not"]),
        ));
    }
    claims
}

fn kinds(tokens: &[Token]) -> Vec<RightKind> {
    let names_training = has(tokens, &["opt", "stem_opt", "cpt"]);
    let meant = |token: &Token| match token.class {
        "opt" => vec![RightKind::Opt, RightKind::StemOpt],
        "student" if !names_training => vec![RightKind::Opt, RightKind::StemOpt, RightKind::Cpt],
        class => class.parse().into_iter().collect(),
    };
    tokens.iter().flat_map(meant).collect()
}

fn is_kind(class: &str) -> bool {
    class == "student" || class.parse::<RightKind>().is_ok()
}

fn has(tokens: &[Token], classes: &[&str]) -> bool {
    tokens.iter().any(|token| classes.contains(&token.class))
}

fn places(tokens: &[Token]) -> Vec<&'static str> {
    let mut places: Vec<&str> = tokens.iter().flat_map(|token| token.places.clone()).collect();
    places.sort_unstable();
    places.dedup();
    places
}
