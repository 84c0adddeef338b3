"""The works that a report's methods may cite."""

from typing import NamedTuple


class Reference(NamedTuple):
    """A published work."""

    authors: str  # as BibTeX has them: "Surname, Given and Surname, Given"
    year: int
    title: str
    venue: str
    is_journal: bool = False

    @property
    def surnames(self) -> list[str]:
        return [author.partition(",")[0] for author in self.authors.split(" and ")]

    @property
    def key(self) -> str:
        return f"{self.surnames[0].split()[-1].lower()}{self.year}"

    @property
    def in_text(self) -> str:
        names = self.surnames
        return f"{' and '.join(names) if len(names) < 3 else f'{names[0]} et al.'}, {self.year}"

    @property
    def in_full(self) -> str:
        *others, last = (" ".join(author.split(", ")[::-1]) for author in self.authors.split(" and "))
        names = f"{', '.join(others)} and {last}" if others else last
        return f"{names}. {self.year}. {self.title}. {self.venue}."

    @property
    def bibtex(self) -> str:
        kind, venue = ("article", "journal") if self.is_journal else ("inproceedings", "booktitle")
        fields = {"author": self.authors, "title": f"{{{self.title}}}", venue: self.venue, "year": self.year}
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        return f"@{kind}{{{self.key},\n{lines}}}\n"


CHECKLIST = Reference(
    "Ribeiro, Marco Tulio and Wu, Tongshuang and Guestrin, Carlos and Singh, Sameer",
    2020,
    "Beyond Accuracy: Behavioral Testing of NLP Models with CheckList",
    "Proceedings of ACL",
)
DELEXICALIZATION = Reference(
    "Paul Panenghat, Mithun and Suntwal, Sandeep and Rafique, Faiz and Sharp, Rebecca and Surdeanu, Mihai",
    2020,
    "Towards the Necessity for Debiasing Natural Language Inference Datasets",
    "Proceedings of LREC",
)
FALSE_DISCOVERY_RATE = Reference(
    "Benjamini, Yoav and Hochberg, Yosef",
    1995,
    "Controlling the False Discovery Rate: A Practical and Powerful Approach to Multiple Testing",
    "Journal of the Royal Statistical Society, Series B",
    is_journal=True,
)
GIVEAWAY_PHRASES = Reference(
    "Schuster, Tal and Shah, Darsh J. and Yeo, Yun Jie Serene and Filizzola, Daniel and Santus, Enrico "
    "and Barzilay, Regina",
    2019,
    "Towards Debiasing Fact Verification Models",
    "Proceedings of EMNLP-IJCNLP",
)
HARD_SUBSET = Reference(
    "Gururangan, Suchin and Swayamdipta, Swabha and Levy, Omer and Schwartz, Roy and Bowman, Samuel "
    "and Smith, Noah A.",
    2018,
    "Annotation Artifacts in Natural Language Inference Data",
    "Proceedings of NAACL-HLT",
)
JACKKNIFE = Reference(
    "MacKinnon, James G. and Nielsen, Morten and Webb, Matthew D.",
    2023,
    "Fast and Reliable Jackknife and Bootstrap Methods for Cluster-Robust Inference",
    "Journal of Applied Econometrics",
    is_journal=True,
)
MEMORIZATION = Reference(
    "McKenna, Nick and Li, Tianyi and Cheng, Liang and Hosseini, Mohammad Javad and Johnson, Mark and Steedman, Mark",
    2023,
    "Sources of Hallucination by Large Language Models on Inference Tasks",
    "Findings of EMNLP",
)
PSEUDO_GROUPS = Reference(
    "Bonett, Douglas G. and Price, Robert M.",
    2012,
    "Adjusted Wald Confidence Interval for a Difference of Binomial Proportions Based on Paired Data",
    "Journal of Educational and Behavioral Statistics",
    is_journal=True,
)
WILSON = Reference(
    "Wilson, Edwin B.",
    1927,
    "Probable Inference, the Law of Succession, and Statistical Inference",
    "Journal of the American Statistical Association",
    is_journal=True,
)
