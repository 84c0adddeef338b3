"""Names to swap in, by entity type. People's names join common given and family names of many cultures."""

from delex.masking.pronouns import Gender

REPLACEMENT_NAMES = {
    "person": (
        "Amara Okafor, Wei Zhang, Priya Sharma, Carlos Mendoza, Fatima Hassan, Hiroshi Tanaka, Olga Petrova, "
        "Kwame Mensah, Sarah Miller, Mehmet Yilmaz, Linh Nguyen, Lars Johansson, Giulia Romano, David Cohen, "
        "Minjun Park, Leila Hosseini, Thabo Dlamini, Ana Ferreira, Piotr Kowalski, Siti Rahman, James Wilson, "
        "Aroha Ngata, Pierre Dubois, Abebe Tesfaye"
    ).split(", "),
    "location": (
        "Nairobi, Lima, Osaka, Warsaw, Toronto, Jakarta, Cairo, Mumbai, Lisbon, Auckland, Istanbul, Chengdu, "
        "Ghana, Chile, Vietnam, Norway, Morocco, Nepal, Mexico, Ukraine"
    ).split(", "),
    "organization": (
        "Toyota, Siemens, Samsung, Petrobras, Nokia, Infosys, Huawei, Microsoft, UNESCO, Oxfam, Safaricom, "
        "Qantas, Reuters, Nestlé, Cairo University, Ethiopian Airlines"
    ).split(", "),
}
_WOMEN = "Amara Priya Fatima Olga Sarah Linh Giulia Leila Ana Siti Aroha".split()
# The pronouns that suit each of our people. A name that is not here goes with any.
GENDERS: dict[str, Gender] = {
    name: "female" if name.split()[0] in _WOMEN else "male" for name in REPLACEMENT_NAMES["person"]
}
# For a text that has a place and its people: "Texas" and "Texan" become "Chile" and "Chilean".
NATIONALITIES = {
    "Ghana": "Ghanaian",
    "Chile": "Chilean",
    "Norway": "Norwegian",
    "Morocco": "Moroccan",
    "Nepal": "Nepali",
    "Mexico": "Mexican",
    "Ukraine": "Ukrainian",
}

# A probe needs controls for every kind of name, so it also needs titles of works and events, and names of peoples.
NEUTRAL_NAMES = REPLACEMENT_NAMES | {
    "misc": "Blue Harbour, Winter Orchard, Silver Lantern, Paper Meadow, Copper Valley, Quiet Compass".split(
        ", "
    )
}
PEOPLES = "Peruvian Kenyan Latvian Malaysian Tunisian Chilean Slovenian Ghanaian".split()
