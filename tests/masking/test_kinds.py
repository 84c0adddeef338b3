"""The masker on news, sport and science: whole names and right links, by kind of fault."""

import unicodedata
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import delex
from benchmarks import gum
from delex.language.bulk import Work
from delex.language.spelling import respell
from delex.masking import linking


def tags(claim, evidence):
    masked = delex.mask(claim, evidence)
    return [[span.tag for span in side.spans] for side in (masked.claim, masked.evidence)]


def missed(*case):
    return pytest.param(
        *case, marks=pytest.mark.xfail(reason="The shipped tagger gets this wrong.", strict=True)
    )


def shared(claim, evidence):
    """The evidence's words for what the claim also names."""
    side = delex.mask(claim, evidence).evidence
    return [side.words(span) for span in side.spans if span.tag.side == "c"]


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Maria dos Santos won.", "Maria da Silva won."),
        ("Maria dos Santos won.", "Maria da Santos won."),
        ("A. Marlow won.", "B. Marlow won."),
        ("Lee Ji-won spoke.", "Lee Ji spoke."),
        ("Jean Moreau spoke.", "Jean-Luc Moreau spoke."),
        ("Marcus Bell jr. won.", "Marcus Bell won."),
        ("Lena Okafor won.", "The winner is listed as Okafor, Peter."),
        ("Lena Okafor won.", "It was written by Okafor, P."),
        ("L. Okafor won.", "Lena Okafor beat Luke Okafor."),
        ("George W. Bush spoke.", "George H. W. Bush spoke."),
        ("Curie found it.", "Marie Skłodowska-Curie and Pierre Curie found it."),
        ("Napoleon was exiled.", "Napoleon III was exiled."),
        ("She lives in Russia.", "She lives in the USSR."),
        ("She lives in England.", "She lives in Britain."),
        ("She lives in America.", "She lives in South America."),
        ("She lives in Maine.", "She lives in the Middle East."),
        ("K2-18b has water.", "K2-141b has water."),
        ("Washington is rainy.", "George Washington led the army."),
        ("France is the champion.", "Anatole France wrote it."),
        ("They won the World Cup.", "They won the Rugby World Cup."),
        ("It rained in Rio Grande.", "It rained in Rio Grande do Sul."),
        ("Congress met.", "The African National Congress met."),
        ("The University has a new dean.", "Harvard and Yale have new deans."),
        ("The University has a new dean.", "The Ford Foundation has a new head."),
        ("Harvard has a new dean.", "Quillex said that the University has a new dean."),
        ("She visited England.", "She visited the Bank of England."),
        ("She lives in York.", "She lives in New York."),
        ("Kenya is high.", "Mount Kenya is high."),
        ("She swam in Michigan.", "She swam in Lake Michigan."),
        ("Mississippi is wide.", "The Mississippi River is wide."),
        ("She toured Victoria.", "She toured Lake Victoria."),
        ("Southampton is old.", "Southampton F.C. is old."),
        ("Pulitzer was famous.", "The Pulitzer Prize was famous."),
        ("Martin Luther preached.", "Martin Luther King preached."),
        ("George Washington farmed.", "George Washington Carver farmed."),
        ("Walt Disney made it.", "Walt Disney Productions made it."),
        ("Ana Ruiz Soto won.", "Ana Ruiz Vega won."),
        ("Daniel Okafor won.", "Daniela Rose Okafor won."),
        ("Marcus Bell Sr. won.", "Marcus Tariq Bell Jr. won."),
        ("It began at 2019-11-02T08:30:00-05:00.", "It began at 2019-11-03T08:30:00-05:00."),
        ("It began at 2019-11-02T08:30:00-05:00.", "It began at 2019-11-02T08:30:00+05:00."),
        ("It began at 2019-11-02T08:30:00Z.", "It began on 2 November 2019."),
        ("He takes Vitamin C.", "He takes Vitamin Complex."),
        ("He has hepatitis C.", "It supports USB-C."),
        ("Pope Francis died.", "Pope Benedict XVI died."),
        ("The Republic fell.", "Republic Records fell."),
        ("Philip II of Spain reigned.", "Philip II of Macedon reigned."),
        ("Philip II reigned.", "Philip II of Spain never met Philip II of Macedon."),
        ("Alien is a film.", "Aliens is a film."),
        ("The US is big.", "The United States of Africa is an idea."),
        ("See https://example.org/a1 now.", "See https://example.org/a2 now."),
    ],
)
def test_different_entities_stay_apart(claim, evidence):
    assert all(tags(claim, evidence))
    assert shared(claim, evidence) == []


@pytest.mark.parametrize(
    ("claim", "evidence", "joined"),
    [
        ("J.R. Smith scored.", "{} scored.", "J. R. Smith"),
        ("J.R. Smith scored.", "{} scored.", "John Robert Smith"),
        ("L. Okafor won.", "{} won.", "Lena Okafor"),
        ("Lena Okafor won.", "The winner is listed as {}.", "Okafor, Lena"),
        ("Paul McCartney sang.", "{} sang.", "James Paul McCartney"),
        ("Downey starred.", "{} starred.", "Robert Downey Jr."),
        ("Jean-Luc Moreau won.", "{} won.", "Jean\u2011Luc Moreau"),
        ("Søren Holm won.", "{} won.", "Soren Holm"),
        ("Lena Okafor won.", "{}\u02bcs dog barked.", "Okafor"),
        ("Lena Okafor won.", "{}\u00b4s dog barked.", "Okafor"),
        ("The United States signed it.", "The {} signed it.", "United States of America"),
        ("The U.S. Congress met.", "The {} met.", "United States Congress"),
        ("They won the World Cup.", "They won the {}.", "FIFA World Cup"),
        ("The IPCC warned us.", "The {} warned us.", "Intergovernmental Panel on Climate Change"),
        ("The USGS saw it.", "The {} saw it.", "U.S. Geological Survey"),
        ("The House voted.", "The {} voted.", "House of Representatives"),
        ("The University has a new dean.", "{} has a new dean.", "Harvard"),
        ("The University has a new dean.", "{} has a new dean.", "Ohio State"),
        ("The Foundation gave a grant.", "The {} gave a grant.", "Ford Foundation"),
        ("She runs Homeland Security.", "She runs the {}.", "Department of Homeland Security"),
        ("Washington was president.", "{} led the army.", "George Washington"),
        ("He played Spiderman.", "He played {}.", "Spider-Man"),
        ("He is Armenian.", "He is one of the {}.", "Armenians"),
        ("Harvard hired her.", "{} hired her.", "Harvard University"),
        ("Kilimanjaro is high.", "{} is high.", "Mount Kilimanjaro"),
        ("Etna erupted.", "{} erupted.", "Mount Etna"),
        ("Lake Baikal is deep.", "{} is deep.", "Baikal"),
        ("They crossed the Colorado.", "They crossed the {}.", "Colorado River"),
        ("Yosemite is large.", "{} is large.", "Yosemite National Park"),
        ("She won a Grammy.", "She won two {}.", "Grammy Awards"),
        ("She won an Emmy.", "She won an {}.", "Emmy Award"),
        ("She won the Pulitzer.", "She won the {}.", "Pulitzer Prize"),
        ("Aston Villa F.C. won.", "{} won.", "Aston Villa Football Club"),
        ("Guillermo del Toro directs.", "{} directs.", "Guillermo del Toro Gómez"),
        ("Rafael Nadal won.", "{} won.", "Rafael Nadal Parera"),
        ("Hugo Chávez spoke.", "{} spoke.", "Hugo Rafael Chávez Frías"),
        ("Marcus Bell won.", "{} won.", "Marcus Tariq Bell Jr."),
        ("Tom Okafor won.", "{} won.", "Thomas Okafor"),
        ("Greg Marlow won.", "{} won.", "Gregory Alan Marlow"),
        ("It began at 2019-11-02T08:30Z.", "It began at {}.", "2019-11-02 08:30:00+00:00"),
        ("It began on 2 November 2019.", "It began at {}.", "2019-11-02T08:30:00.250-05:00"),
        ("She joined Procter & Gamble.", "She joined <i>{}</i>.", "Procter &amp; Gamble"),
        ("Zoë O'Neill won.", "{} won.", "Zo&euml;&nbsp;O&#39;Neill"),
        ("Napoleon was exiled.", "{} was exiled.", "Napoleon I"),
        ("She lives in America.", "She lives in the {}.", "United States"),
        ("She lives in the UK.", "She lives in {}.", "Britain"),
        ("It rains in Holland.", "It rains in the {}.", "Netherlands"),
        ("The US signed it.", "The {} signed it.", "United States of America"),
        ("The CDC warned us.", "The {} warned us.", "Centers for Disease Control and Prevention"),
        ("Richard III of England died.", "{} died.", "Richard III"),
        ("Lexmark makes printers.", "{} makes printers.", "Lexmark International"),
        ("Siemens makes trains.", "{} makes trains.", "Siemens AG"),
        ("Nestle sells water.", "{} sells water.", "Nestlé S.A."),
        ("He plays for Inter Miami.", "He joined {} in July.", "Inter Miami CF"),
        ("She won an Oscar.", "She won two {}.", "Oscars"),
        ("Justice Ginsburg died.", "{} died.", "Ruth Bader Ginsburg"),
        ("Captain Cook reached it.", "{} reached it.", "James Cook"),
        ("Lincoln died in office.", "{} led the nation.", "Abraham Lincoln"),
    ],
)
def test_forms_of_one_entity_join(claim, evidence, joined):
    assert shared(claim, evidence.format(joined)) == [joined]


@pytest.mark.parametrize("name", ["Soyeon Park", "Sipho Khumalo", "Romelu Menama Lukaku", "Sansa Stark"])
def test_a_name_with_a_birth_in_brackets_is_a_person_on_both_sides(name):
    masked = delex.mask(f"We read about {name}.", f"{name} (born 4 May 1990) scored twice.")
    assert masked.claim.text == "We read about person-c1."
    assert masked.evidence.text.startswith("person-c1 ")


@pytest.mark.parametrize(
    "text",
    [
        "Norvik Holdings is a big employer.",
        "Penguin Random House is a publisher.",
        "South Korea is an ally.",
        "Mozilla Firefox is a web browser made by Mozilla.",
        missed("Apache Lucene is a text indexer."),
        "The Zarnow Institute (born of a merger) is in Oslo.",
    ],
)
def test_a_body_or_place_is_not_made_a_person_by_its_sentence(text):
    assert tags(text, "It is so.")[0][0].type != "person"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The mayor of Halverton is a teacher.", "It is so."),
        ("Aldersey has a choir.", "A school in Aldersey won a prize."),
        ("Kenworthy has a choir.", "Kenworthy is a market town."),
        ("Dunmarrow has a choir.", "A school in Dunmarrow won a prize."),
        ("Kellerby has a choir.", "Kellerby is a market town."),
        ("Wickford has a choir.", "A school in Wickford won a prize."),
        ("Marlstone has a choir.", "Marlstone is a market town."),
    ],
)
def test_a_town_is_not_taken_for_a_person(claim, evidence):
    assert [tag.type for tag in tags(claim, evidence)[0]] == ["location"]


def test_a_person_after_in_stays_a_person():
    assert (
        delex.mask("They saw talent in Okafor.", "Lena Okafor won.").claim.text
        == "They saw talent in person-c1."
    )


@pytest.mark.parametrize(
    "evidence",
    [
        "{} was born to Joe and Mary Halloran.",
        "{} is the son of the painter Mary Halloran.",
        "{} left in May. His sister, Mary Halloran, stayed.",
        "{} thanked Mary Halloran, his mother.",
        "Mary Halloran is the aunt of {}.",
    ],
)
@pytest.mark.parametrize("claim", ["Halloran paints.", "Tom Halloran paints."])
def test_a_relative_does_not_get_the_tag_of_the_bare_family_name(claim, evidence):
    assert shared(claim, evidence.format("Halloran")) == ["Halloran"]


def test_a_family_name_after_a_relatives_full_name_is_that_relative():
    evidence = "Moreau married Omar Haddad, and Haddad moved to Lyon."
    assert shared("Omar Haddad moved.", evidence) == ["Omar Haddad", "Haddad"]


def test_a_crowd_of_one_surname_is_linked_in_linear_time(monkeypatch):
    compared, is_form_of = [], linking._is_form_of
    monkeypatch.setattr(linking, "_is_form_of", lambda *names: compared.append(names) or is_form_of(*names))
    given = ["".join(parts).title() for parts in product("ka lo mi nu pe ra so ti".split(), repeat=3)]
    claim, evidence = tags("Smith spoke.", " ".join(f"{name} Smith spoke." for name in given))
    assert len({*claim, *evidence}) == len(given) + 1
    assert len(compared) < 5 * len(given)


def test_a_body_is_not_part_of_its_officer():
    masked = delex.mask("NASA hired Charles Bolden.", "NASA Administrator Charles Bolden spoke.")
    assert masked.claim.text == "organization-c1 hired person-c1."
    assert masked.evidence.text == "organization-c1 Administrator person-c1 spoke."


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("Arsenal beat Chelsea 3-1", "Arsenal|Chelsea|3|1"),
        ("Newcastle thrashed Spurs 6–1 on Sunday.", "Newcastle|Spurs|6|1|Sunday"),
        ("Ohtani went 6-for-6.", "Ohtani|6|6"),
        ("Troops attacked Kyiv.", "Kyiv"),
        ("See Peru https://example.org/a1.", "Peru|https://example.org/a1"),
        ("Tania Morello @tmorello wrote it.", "Tania Morello|@tmorello"),
        ("Write to Ann Lee ann.lee@example.org now.", "Ann Lee|ann.lee@example.org"),
        ("Fans packed the streets of San Francisco.", "San Francisco"),
        ("It was 40 degrees Celsius.", "40"),
        ("It was 40 °C, or 104°F.", "40|104"),
        ("It stores 75 kWh at 400 V.", "75|400"),
        ("In 1999 W. Smith left.", "1999|W. Smith"),
        ("It fell in the 7th century BC.", "7th"),
        ("It rained in Seville.[2] It snowed [3, 4].", "Seville"),
        ("Paris -LRB- France -RRB- is big .", "Paris|France"),
        ("WHO Director-General Tedros Adhanom spoke.", "WHO|Tedros Adhanom"),
        ("Saudi Crown Prince Mohammed bin Salman spoke.", "Saudi|Mohammed bin Salman"),
        missed("Most Senators back the Ottawa Senators.", "Ottawa Senators"),
        ("Nearly all Republican Senators voted for it.", "Republican"),
        ("She was a B-list star in Leeds.", "Leeds"),
        ("Malcolm X spoke.", "Malcolm X"),
        ("Pope Francis met Cardinal Pell.", "Francis|Pell"),
        ("Queen Elizabeth died.", "Elizabeth"),
        ("Alexander Pope wrote it.", "Alexander Pope"),
        ("They gave Bush Obama's letter.", "Bush|Obama"),
        ("Park Ji-sung came to the Obama-era summit.", "Park Ji-sung|Obama"),
        ("After beating Okafor, Peter went home.", "Okafor|Peter"),
        ("Smith, Jones and Patel were charged.", "Smith|Jones|Patel"),
        ("Police Arrest Man In Leeds", "Leeds"),
        ("They fought al-Qaeda with de Gaulle.", "al-Qaeda|de Gaulle"),
        ("She was born in Stratford-upon-Avon.", "Stratford-upon-Avon"),
        ("He played with AC/DC.", "AC/DC"),
        ("He served in the 92nd Infantry Division.", "92nd Infantry Division"),
        ("It was made by Fox 2000 Pictures.", "Fox 2000 Pictures"),
        ("He flew on Apollo 11.", "Apollo 11"),
        ("It is owned by Procter & Gamble.", "Procter & Gamble"),
        ("She acted in Winter's Tale.", "Winter's Tale"),
        ('It was made by Kenneth "Babyface" Edmonds.', 'Kenneth "Babyface" Edmonds'),
        ('She sang "You Belong with Me" twice.', "You Belong with Me"),
        ("He was the son of Philip II of Macedon.", "Philip II of Macedon"),
        ("He won the Academy Award for Best Actor.", "Academy Award|Best Actor"),
        ("Larry the Cable Guy is a comedian.", "Larry the Cable Guy"),
        ("She edited the News of the World.", "News of the World"),
        ("Fortunes of War is a novel.", "Fortunes of War"),
        ("Raising Arizona was released in spring.", "Raising Arizona"),
        ("His films include Man on Fire (2004).", "Man on Fire|2004"),
        ("Actor Judd Nelson spoke.", "Judd Nelson"),
        ("Major Bruce Shand MC was an officer.", "Bruce Shand|MC"),
        ("Moscow (Москва) is big.", "Moscow|Москва"),
        ("she caught covid-19 and read example.org", "covid-19|example.org"),
        ("<p>They met <em>Ines Moreau</em>.</p><h2>Rain fell</h2>", "Ines Moreau"),
        ('<td colspan="2">Ines Moreau</td><td>Omar Haddad</td>', "Ines Moreau|Omar Haddad"),
        ('<a href="https://example.org/a" title="Ines Moreau">more</a>', "https://example.org/a|Ines Moreau"),
        ("It was signed &lt;b&gt;Ines Moreau&lt;/b&gt; and <Omar Haddad>.", "Ines Moreau|Omar Haddad"),
        ("Ines Moreau\tOmar Haddad\tLisbon\t2004", "Ines Moreau|Omar Haddad|Lisbon|2004"),
        ("It ran from 20191102T083000Z to 2019/11/05.", "20191102T083000Z|2019/11/05"),
        ("Martin Luther King, Jr. was a pastor.", "Martin Luther King, Jr."),
        ("They honour Martin Luther King, Jr., a pastor.", "Martin Luther King, Jr."),
        ("They hired Marcus Bell, III in Rome.", "Marcus Bell, III|Rome"),
        ("No Harry Potter film won.", "Harry Potter"),
        ("She was the 2nd Microsoft employee.", "2nd|Microsoft"),
        ("He read Stephen King.", "Stephen King"),
    ],
)
def test_a_span_holds_the_whole_name_and_no_more(text, spans):
    masked = delex.mask(text, "It is so.").claim
    assert [masked.words(span) for span in masked.spans] == spans.split("|")


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("They met Governor Austin.", ["person"]),
        ("She signed with the Island Def Jam Music Group.", ["organization"]),
        ("He speaks to the Germans in Tamil.", ["person", "communication"]),
        missed("The A380 is big.", ["artifact"]),
        ("He was born in Brisbane.", ["location"]),
    ],
)
def test_a_name_s_type_or_supersense(text, types):
    spans = delex.mask(text, "It is so.", "oaner-ss").claim.spans
    assert [span.tag.type for span in spans if span.entity_type] == types


@pytest.mark.parametrize(
    ("written", "masked", "same"),
    [
        ("5.7bn", "number-c1", "5.7 billion"),
        ("4 bn", "number-c1", "four billion"),
        ("3bn euros", "money-c1", "€3 billion"),
        ("0.5pc", "percent-c1", "0.5%"),
        ("1.5C", "number-c1C", "1.5"),
        ("1,200kph", "number-c1kph", "1,200"),
        ("1,200.5kph", "number-c1kph", "1200.5"),
    ],
)
def test_an_amount_is_masked_whole_whatever_letters_follow(written, masked, same):
    claim = f"It rose by {written} in all."
    assert delex.mask(claim, "No.").claim.text == f"It rose by {masked} in all."
    assert shared(claim, f"It rose by {same} in all.") == [same]


def test_a_number_before_a_unit_is_no_year():
    assert delex.mask("It was heard at 1420 MHz.", "No.").claim.text == "It was heard at number-c1 MHz."


@given(st.text(min_size=1, max_size=3), st.integers(1, 5000))
def test_the_tokenizer_never_meets_a_long_stretch(piece, copies):
    """Its time grows with the square of a stretch's length."""
    text, offsets = respell(piece * copies)
    assert max(map(len, text.split()), default=0) <= 100
    assert (len(offsets), offsets[-1]) == (len(text) + 1, len(piece) * copies)
    assert list(offsets) == sorted(offsets)


SENTENCES = st.sampled_from(
    [
        "Jean-Luc Moreau's film won twenty-five prizes in São Paulo.",
        "J.R. O'Neill met Zoë Saldaña in 1990-95.",
        "Moreau didn't meet O'Neill's friend Lee Ji-won.",
        "K2-18b was seen by T.S. Müller-Lyer on 2019-09-11.",
        "Real Madrid's Kylian Mbappé beat Chelsea 3-1.",
    ]
)
RESPELLINGS = st.tuples(
    st.sampled_from("-\u2010\u2011"),
    st.sampled_from("'’\u02bc\u00b4"),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from(["", " ", "\xa0"]),
)


def respelt(text, hyphen, apostrophe, form, space):
    text = text.replace("J.R.", f"J.{space}R.").replace("T.S.", f"T.{space}S.")
    return unicodedata.normalize(form, text).replace("-", hyphen).replace("'", apostrophe)


@given(SENTENCES, SENTENCES, RESPELLINGS, RESPELLINGS)
def test_hyphens_apostrophes_accents_and_spaced_initials_change_no_tag(claim, evidence, one, other):
    assert tags(respelt(claim, *one), respelt(evidence, *other)) == tags(claim, evidence)


PARTS = {
    "first": ["Maria", "Lena", "Kwame", "Jean-Luc", "Jean", "Peter", "A.", "B."],
    "middle": ["Rose", "Tariq", "H.", "W."],
    "particle": ["dos", "da", "van", "von", "bin", "de"],
    "family": ["Santos", "Okafor", "Marlow", "Bell", "Okafor-Reyes", "Holm"],
    "generation": ["Jr.", "Sr.", "III", "IV"],
}


@st.composite
def two_people(draw):
    """Names with the same kinds of part, which differ in one."""
    kinds = [kind for kind in PARTS if kind in ("first", "family") or draw(st.booleans())]
    one = {kind: draw(st.sampled_from(PARTS[kind])) for kind in kinds}
    changed = draw(st.sampled_from(kinds))
    other = one | {changed: draw(st.sampled_from(PARTS[changed]))}
    assume(one != other)
    return [" ".join(person.values()) for person in (one, other)]


@given(
    two_people(), st.sampled_from(["{} won the race.", "They spoke to {} about it.", "The book by {} sold."])
)
def test_people_who_differ_in_one_part_never_share_a_tag(people, frame):
    claim, evidence = map(frame.format, people)
    assert all(tags(claim, evidence))
    assert shared(claim, evidence) == []


def conllu(*sentences):
    """Each word is its form, part of speech, head and entity marks."""
    blocks = []
    for words in sentences:
        rows = [
            f"{n}\t{form}\t_\t{pos}\t_\t_\t{head}\tdep\t_\tEntity={marks}"
            for n, (form, pos, head, marks) in enumerate(words, 1)
        ]
        blocks.append("\n".join([f"# text = {' '.join(word[0] for word in words)}", *rows]))
    return "\n\n".join(blocks)


def test_the_gold_measure_counts_each_outcome():
    spoke = ("spoke", "VERB", 0, "")
    text = conllu(
        [("Lena", "PROPN", 3, "(1-person"), ("Okafor", "PROPN", 1, "1)"), spoke],
        [("Okafor", "PROPN", 2, "(1-person)"), spoke],
        [("Okafor", "PROPN", 2, "(2-place)"), spoke, ("Oslo", "ADV", 2, ""), ("there", "ADV", 2, "")],
        [("she", "PROPN", 2, "(1-person)"), spoke],
    )
    assert gum.score(list(gum.read_sentences(text)), Work()).figures() == {
        "names leaked": (1, 4),
        "names mistyped": (1, 3),
        "ordinary words swallowed": (1, 6),
        "link precision": (1, 3),
        "link recall": (1, 3),
    }


def test_names_and_links_on_gum():
    if not (file := gum.gum_file()):
        pytest.skip("GUM's dev file is not in DELEX_DATA")
    leaked, mistyped, swallowed, precision, recall = (
        n / total for n, total in gum.score_file(file, Work()).figures().values()
    )
    assert leaked <= 0.012
    assert mistyped <= 0.10
    assert swallowed <= 0.005
    assert precision >= 0.975
    assert recall >= 0.90
