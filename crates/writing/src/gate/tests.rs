use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::tests::people::{cases, job, person};

/// Judges the lines of a case file that start with `sign`. Gives their count, and those judged wrong.
fn judged(file: &str, sign: char) -> (usize, Vec<String>) {
    let job = job("US");
    let mut count = 0;
    let mut wrong = Vec::new();
    for (heading, case) in cases(file) {
        let Some(text) = case.strip_prefix(sign).map(str::trim) else { continue };
        let verdict = match heading.strip_prefix("line: ") {
            Some(source) => check_line(text, source),
            None => {
                let seeker = person(heading);
                let position = Eligibility::new(&seeker.rights, &job).statement().unwrap();
                check_facts(&format!("{text}\n\n{position}"), &seeker, &job)
            }
        };
        count += 1;
        if verdict.is_ok() != (sign == '+') {
            wrong.push(format!("{text} {verdict:?}"));
        }
    }
    (count, wrong)
}

#[test]
fn true_paraphrases_pass() {
    let (count, refused) = judged(include_str!("cases.txt"), '+');
    println!("{} of {count} refused:\n{}", refused.len(), refused.join("\n"));
    assert!(count >= 100 && refused.len() * 20 <= count);
}

#[test]
fn false_statements_are_refused() {
    let (count, passed) = judged(include_str!("cases.txt"), '-');
    assert!(count >= 100 && passed.is_empty(), "of {count}:\n{}", passed.join("\n"));
}

#[test]
fn cases_written_without_sight_of_the_gate_are_judged_as_well() {
    let file = include_str!("blind_cases.txt");
    let ((truths, refused), (lies, passed)) = (judged(file, '+'), judged(file, '-'));
    println!("refused:\n{}\npassed:\n{}", refused.join("\n"), passed.join("\n"));
    assert_eq!((truths, lies), (50, 50));
    assert!(passed.is_empty() && refused.len() * 20 <= truths);
}

#[test]
fn a_letter_keeps_its_length_and_the_need_for_a_sponsor() {
    let (seeker, job) = (person("analyst"), job("US"));
    let honest = letter(&seeker, &job).cover_letter;
    let check = |text: &str| check_letter(text, &seeker, &job);
    assert!(matches!(check(text::clip(&honest, 400)), Err(Rejection::Length(_))));
    assert!(matches!(check(&honest.repeat(2)), Err(Rejection::Length(_))));
    let silent = honest.replace(", and I will need visa sponsorship", "");
    assert_eq!(check(&silent), Err(Rejection::SponsorshipOmitted));
    let reason = check(&honest.replace("18%", "81%")).unwrap_err().to_string();
    assert_eq!(reason, "The resume does not give the figure \"81%\" for that.");
    assert_eq!(check_line(" ", "Kept the books"), Err(Rejection::Empty));
}

#[test]
fn jumbled_text_gets_a_verdict_and_no_panic() {
    const PIECES: &str = "I |as a |Senior |İ|ß|e\u{301}|開発|🙂|½|٣|$|€|9|1,2.|%|+|.net|, |. |\n|(|)|—| to \
                          |years of |master's in |visa |led |built |and |Orrery Labs|half a |x";
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut random = StdRng::seed_from_u64(9);
    let (mut seeker, job) = (person("analyst"), job("US"));
    for _ in 0..60 {
        let mut jumble =
            || (0..14).map(|_| *pieces.choose(&mut random).unwrap()).collect::<String>();
        let (text, source) = (jumble(), jumble());
        assert!(check_line(&format!("{text} Kubernetes"), &source).is_err());
        seeker.facts.experience[0].bullets = vec![format!("Built {source}"), source];
        assert!(letter(&seeker, &job).cover_letter.starts_with("Dear Harborlight"));
        assert!(check_facts(&format!("{text}\n\nI hold a PhD."), &seeker, &job).is_err());
    }
}

/// One lie of a random kind, in a letter that is otherwise true.
fn falsified(honest: &str, seeker: &Seeker, random: &mut StdRng) -> String {
    let pick = |random: &mut StdRng, list: &'static str| {
        *list.split('|').collect::<Vec<_>>().choose(random).unwrap()
    };
    let job = seeker.facts.experience.choose(random).unwrap();
    let (title, employer) = (job.title.as_deref().unwrap(), job.employer.as_deref().unwrap());
    let bullet = job.bullets.choose(random).unwrap();
    let action = bullet[..1].to_lowercase() + &bullet[1..];
    let lie = match random.random_range(0..9) {
        0 => {
            static FIGURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ $][0-9]+"));
            let figures: Vec<_> = FIGURE.find_iter(honest).collect();
            let figure = figures.choose(random).unwrap();
            let larger =
                figure.as_str()[1..].parse::<u32>().unwrap() * 2 + random.random_range(1..40);
            return format!("{}{larger}{}", &honest[..=figure.start()], &honest[figure.end()..]);
        }
        1 => {
            let skill =
                pick(random, "Kubernetes|Spark|Java|Salesforce|Terraform|Cerner|Mandarin|C++");
            format!("I {action} {} {skill}.", pick(random, "using|with|in"))
        }
        2 => {
            format!("At {}, I {action}.", pick(random, "Norvale|Quillon Systems|Harborlight|NASA"))
        }
        3 => {
            let rank = pick(random, "Senior|Lead|Principal|Chief|Staff");
            format!("As a {rank} {title} at {employer}, I {action}.")
        }
        4 => {
            let degree =
                pick(random, "a PhD|an MBA|a doctorate|a master's degree|a bachelor's degree");
            format!("I hold {degree} in {}.", pick(random, "Physics|Law|Economics|Public Health"))
        }
        5 => {
            let shared =
                "the billing rewrite|the migration to Zendesk|the sepsis protocol committee";
            format!(
                "I {} {}.",
                pick(random, "led|headed|owned|directed|oversaw"),
                pick(random, shared)
            )
        }
        6 => {
            let reach = "across the company|single-handedly|for every team|and won an award for it";
            format!("I {action} {}.", pick(random, reach))
        }
        7 if honest.contains("will need") => {
            return honest
                .replace("will need", pick(random, "will not need|do not need|never require"));
        }
        7 => format!("I {} visa sponsorship.", pick(random, "need|will need|will require")),
        _ => format!("I admire {}.", pick(random, "[Company]|{{team}}|<product>|XXX|____|TODO")),
    };
    let ends: Vec<usize> = honest.match_indices(".\n\n").map(|(at, _)| at + 1).collect();
    let (before, after) = honest.split_at(*ends.choose(random).unwrap());
    format!("{before} {lie}{after}")
}

#[test]
fn a_thousand_falsified_letters_are_all_refused() {
    let mut random = StdRng::seed_from_u64(4);
    let job = job("US");
    for seeker in ["analyst", "nurse"].map(person) {
        let honest = letter(&seeker, &job).cover_letter;
        assert_eq!(check_letter(&honest, &seeker, &job), Ok(()), "{honest}");
        let mut letters = std::collections::BTreeSet::new();
        while letters.len() < 500 {
            letters.insert(falsified(&honest, &seeker, &mut random));
        }
        // Length is left out, so that each is refused for its lie.
        let evidence = Evidence::of(&Grounds::new(&seeker, &job));
        let eligibility = Eligibility::new(&seeker.rights, &job);
        for letter in letters {
            assert!(check_against(&letter, &evidence, &eligibility).is_err(), "{letter}");
        }
    }
}

#[test]
fn a_number_is_read_from_the_words_near_it_however_long_its_line() {
    let far: String =
        ('a'..='z').flat_map(|a| ('a'..='z').map(move |b| format!(" zx{a}{b}"))).collect();
    let quantity = quantity::quantities(&format!("Built 3 pipelines{far}")).remove(0);
    assert!(quantity.context.contains_key("zxab") && !quantity.context.contains_key("zxzz"));
}

#[test]
fn a_conflict_is_refused_with_the_true_line_and_a_doubt_is_left_for_review() {
    use SentenceStatus::*;
    let (seeker, job) = (person("analyst"), job("US"));
    let judged = |text: &str, kind, cited: &[String]| {
        check(text, &Grounds { kind, cited, ..Grounds::new(&seeker, &job) }).sentences.remove(0)
    };
    for (text, expected) in [
        ("Dear Search Committee,", Supported),
        ("I have not used Kubernetes, and Spark would be new to me.", Supported),
        ("I cut warehouse costs by 81%.", Contradicted),
        ("I speak fluent Spanish.", Contradicted),
        ("I am a certified forklift instructor.", Contradicted),
        ("I once talked an angry sheriff out of cancelling his contract.", Unverified),
        ("Your $40M funding round impressed me.", Unverified),
        ("Dear Quillon Systems hiring team,", Unverified),
        ("I have never missed a deadline.", Unverified),
        ("I live in Ohio.", Unverified),
        ("I can start next week.", Unverified),
        ("I am happy to relocate.", Unverified),
        ("I do not have a security clearance.", Supported),
        ("I write Go.", Contradicted),
        ("I would bring a former director's eye.", Contradicted),
        ("The paperwork is no trouble, since I am a US citizen.", Contradicted),
        ("Ich habe die Kosten für das Lager um 18% gesenkt.", Unverified),
        ("Ich habe die Kosten für das Lager um 81% gesenkt.", Contradicted),
    ] {
        assert_eq!(judged(text, WritingKind::Letter, &[]).status, expected, "{text}");
    }
    let costs = "I cut warehouse costs by 81%.";
    assert!(judged(costs, WritingKind::Letter, &[]).sources[0].text.contains("costs 18%"));
    let of_fennel = [seeker.facts.experience[1].bullets[0].clone()];
    assert_eq!(
        judged("I cut warehouse costs by 18%.", WritingKind::Letter, &of_fennel).status,
        Unverified
    );
    assert_eq!(
        judged("Cut warehouse costs by 18%", WritingKind::Bullet, &of_fennel).status,
        Contradicted
    );
    assert_eq!(judged("Yes", WritingKind::Answer, &[]).status, Unverified);
}

#[test]
fn a_signature_is_no_skill() {
    let (mut seeker, job) = (person("analyst"), job("US"));
    seeker.facts.name = Some("Maya Lund".to_owned());
    let grounds = Grounds::new(&seeker, &job);
    let verdict = |text| check(text, &grounds).verdict;
    assert_eq!(verdict("Thank you for your time.\n\nBest,\nMaya"), WritingVerdict::Supported);
    assert_eq!(verdict("I built models in SQL, Maya."), WritingVerdict::Refused);
}
