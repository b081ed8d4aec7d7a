use jobwire_text::words;

use super::redact;

const SITE: &str = "http://192.168.10.20:3104";

#[test]
fn contact_details_are_removed() {
    let cases = [
        ("email", "ada.o+jobs@mail.example.com|ada [at] example [dot] com|ADA@EXAMPLE.ORG"),
        ("email", "ada at example dot com|ada AT mail DOT example DOT org|ada@пример.рф"),
        ("phone", "+44 20 7946 0958|(312) 555-0142|312.555.0142|555-0142|06 39 98 12 34"),
        ("phone", "+34 612 345 678|0171/3920042|9876543210|(+86) 138 0013 8000|312‑555‑2019"),
        ("address", "flat 3, 10 heron street"),
        ("phone", "612 345 678|three one two five five five oh one four two"),
        ("link", "https://example.com/ada?x=1|www.example.org|LinkedIn.com/in/ada|ada.example.dev"),
        ("link", "LinkedIn: Ada-Okonkwo|/in/ada-o|vk.ru/ada|ada.design|Discord: ada#1234"),
        ("link", "@ada_codes|Skype: ada.o|in/jane-doe-123|in/janedoe|https://example.com/josé"),
        ("address", "742 Evergreen Terrace|221B Baker Street|350 5th Ave NW, Suite 12"),
        ("address", "Flat 2, 10 Ash Rd|Hauptstr. 5|Berliner Allee 17b|3 bis rue de l'Église"),
        ("address", "Calle Mayor, 8|Via del Corso 12|P.O. Box 77|LS6 2AB|M5V 2T6|2020 Oak Lane"),
        ("address", "Nevsky Prospekt, 28|Carrera 7 #71-21, Apartamento 502|Tērbatas iela 4"),
        ("address", "8-C Canal Road|Odos Ermou 15|1-9-4 Ginza|Block 2, Street 9|52 Sejong-daero"),
    ];
    for (kind, details) in cases {
        for detail in details.split('|') {
            let redacted = redact(SITE, &format!("Reach me, {detail}, today."));
            assert_eq!(redacted, format!("Reach me, ({kind} removed), today."), "{detail}");
        }
    }
    assert!(!redact(SITE, &format!("{SITE}.example.com/ada")).contains("ada"));
}

#[test]
fn dates_figures_products_and_our_own_links_survive() {
    let kept = "2019 - 2021|1896-1904|01/2020 – 03/2022|2020-01-15|12.03.2021 - 01.02.2023|\
        2016-03 to 2018-11|06/19 - 08/21|2026-12-25T17:15:26Z|$1,200,000|€ 123 456 789|\
        1 250 000 users|120.000.000 rows|50000-70000|99.95 - 99.99%|Python 3.8/3.9/3.10|\
        ISO 27001/27017|1234567 events|ASP.NET/C#|socket.io|Node.js|Booking.com|@Override|\
        GitHub: Actions|LinkedIn: Senior Engineer|monday.com|serial number 4417205593|\
        based in/near Leeds|clock-in/clock-out|5 Fleet Street papers|2019 Boston Road Race|\
        req 2026-1234-5678|S3 2TB|#RN-2018-554019|192.168.14.201|hiring://reports/01234567-1234-7123-8123-123456789012/transcript|\
        analysis:01234567-1234-7123-8123-123456789012|[Ada](http://192.168.10.20:3104/hiring/a)";
    for text in kept.split('|') {
        assert_eq!(redact(SITE, text), text);
    }
}

/// Prints the figures that docs/hiring.md gives.
#[test]
fn unseen_sentences_lose_their_details_and_little_else() {
    let samples = include_str!("samples.txt").lines().filter(|line| !line.starts_with('#'));
    let (private, harmless): (Vec<&str>, Vec<&str>) = samples.partition(|line| line.contains('⟦'));
    let leaks = |line: &&&str| {
        let left = words(&redact(SITE, &line.replace(['⟦', '⟧'], "")));
        let parts: Vec<Vec<String>> = line.split(['⟦', '⟧']).map(words).collect();
        let around: Vec<&String> = parts.iter().step_by(2).flatten().collect();
        let mut detail = parts.iter().skip(1).step_by(2).flatten();
        detail.any(|word| left.contains(word) && !around.contains(&word))
    };
    let leaked: Vec<_> = private.iter().filter(leaks).collect();
    let damaged: Vec<_> = harmless.iter().filter(|line| redact(SITE, line) != **line).collect();
    println!("{} of {} keep part of a detail: {leaked:#?}", leaked.len(), private.len());
    println!("{} of {} harmless ones change: {damaged:#?}", damaged.len(), harmless.len());
    assert!(leaked.len() * 5 <= private.len() && damaged.len() * 5 <= harmless.len());
}
