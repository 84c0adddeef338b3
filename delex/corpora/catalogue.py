"""The catalogue of public corpora: their terms of use, their sizes, and where their files are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Download:
    """A file to fetch."""

    url: str
    sha256: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True)
class CatalogueSplit:
    """One split of a public corpus."""

    file: str  # under the corpus's folder; it may also be compressed
    rows: int  # as published
    downloads: tuple[Download, ...] = ()
    member: str | None = None  # the file's published name, in the first download if that is a zip


@dataclass(frozen=True)
class Entry:
    """A public corpus in the catalogue, with its licence, its citation and its splits."""

    title: str
    folder: str
    citation: str
    licence: str
    download_size: str
    splits: Mapping[str, CatalogueSplit] = field(repr=False)
    apply_at: str | None = None  # for a corpus that needs an agreement
    warning: str | None = None  # to show before its text


TEACHING = "teaching"
TEACHING_FILE = Path(__file__).with_name("teaching.tsv")
TEACHING_CAUTION = (
    "Eight pairs of the teaching corpus were chosen because only the masked encoder gets them right, so this "
    "corpus is no fair test of masking."
)

_GITHUB = "https://raw.githubusercontent.com"
_FEVER = "https://fever.ai/download/fever"
_FNC = f"{_GITHUB}/FakeNewsChallenge/fnc-1/29d473af2d15278f0464d5e41e4cbe7eb58231f2"
_SYMMETRIC = f"{_GITHUB}/TalSchuster/FeverSymmetric/fa25d17e73ea0694edc78133ec654b9f32f6db73"
_HEALTHVER = f"{_GITHUB}/sarrouti/HealthVer/b20ac99ceed62f5264a319fa25a854df1668d85b/data"
_RTE = f"{_GITHUB}/gilnoh/RTEFormatWork/a56bf1648c93c04b463f4a69fe898aed759f9b2a"
_RTE_EN = f"{_RTE}/RTE3-ENdata-original-format"
_RTE_IT = f"{_GITHUB}/hltfbk/Excitement-Open-Platform/e3dac653decf08ea3f31d9ab8a34c3a46692f72e/core/src/main/resources/data-set"
_SICK = "https://alt.qcri.org/semeval2014/task1/data/uploads"
_WIKIPEDIA = "Wikipedia's terms, otherwise CC BY-SA 3.0"
_WIKI_PAGES = Download(
    f"{_FEVER}/wiki-pages.zip", "4b06d95da6adf7fe02d2796176c670dacccb21348da89cba4c50676ab99665f2"
)
_MNLI = Download(
    "https://cims.nyu.edu/~sbowman/multinli/multinli_1.0.zip",
    "049f507b9e36b1fcb756cfd5aeb3b7a0cfcb84bf023793652987f7e7e0957822",
)
_SNLI = Download(
    "https://nlp.stanford.edu/projects/snli/snli_1.0.zip",
    "afb3d70a5af5d8de0d9d81e2637e0fb8c22d1235c2749d83125ca43dab0dbd3e",
)


def _plain(base: str, file: str, rows: int, sha256: str, folder: str = "") -> CatalogueSplit:
    return CatalogueSplit(folder + file, rows, (Download(f"{base}/{file}", sha256),))


def _fever(split: str, published: str, rows: int, sha256: str) -> CatalogueSplit:
    return CatalogueSplit(
        f"{split}.jsonl", rows, (Download(f"{_FEVER}/{published}.jsonl", sha256), _WIKI_PAGES)
    )


def _fnc(stem: str, rows: int, stances: str, bodies: str) -> CatalogueSplit:
    files = Download(f"{_FNC}/{stem}_stances.csv", stances), Download(f"{_FNC}/{stem}_bodies.csv", bodies)
    return CatalogueSplit(files[0].name, rows, files)


def _zipped(archive: Download, **rows: int) -> dict[str, CatalogueSplit]:
    stem = archive.name.removesuffix(".zip")
    return {s: CatalogueSplit(f"{s}.jsonl", rows[s], (archive,), f"{stem}_{s}.jsonl") for s in rows}


def _sick(part: str, rows: int, sha256: str) -> CatalogueSplit:
    file = f"SICK_{part}.txt"
    return CatalogueSplit(file, rows, (Download(f"{_SICK}/sick_{part}.zip", sha256),), file)


CATALOGUE = {
    "fever": Entry(
        "FEVER",
        "fever",
        "Thorne, Vlachos, Christodoulopoulos and Mittal, NAACL 2018",
        _WIKIPEDIA,
        "1.7 GB",
        {
            "train": _fever(
                "train", "train", 145_449, "eba7e8f87076753f8494718b9a857827af7bf73e76c9e4b75420207d26e588b6"
            ),
            "dev": _fever(
                "dev", "paper_dev", 9_999, "41158707810008747946bf23471e82df53e77a513524b9e3ec1c2e674ef5ef8c"
            ),
            "test": _fever(
                "test",
                "paper_test",
                9_999,
                "fb7b0280a0adc2302bbb29bfb7af37274fa585de3171bcf908f180642d11d88e",
            ),
        },
    ),
    "fnc1": Entry(
        "FNC-1",
        "fnc1",
        "Pomerleau and Rao, Fake News Challenge 2017; labels from Emergent (Ferreira and Vlachos, NAACL 2016)",
        "None stated; the articles remain their publishers' copyright",
        "12 MB",
        {
            "train": _fnc(
                "train",
                49_972,
                "89d2e76db8ddb3a68d9dc7e572bc84c3cba7fb61827b3ee10925885245d7d167",
                "f1960cf7aa6972a9308aedbd3b393ab773893604d7d323378b75f66112f0c27a",
            ),
            "test": _fnc(
                "competition_test",
                25_413,
                "39d5c2572e61d2f65116fdd20183aeff533abaf26134078966c337e6a8ec3329",
                "60c9eeb15b904764d2e6512eaea31c6edf148206867284a281e11c29c9919046",
            ),
        },
        warning="FNC-1 is raw rumour news. Some of its text is sexual or violent.",
    ),
    "mnli": Entry(
        "MultiNLI",
        "mnli",
        "Williams, Nangia and Bowman, NAACL 2018",
        "Mostly the OANC licence; fiction under CC BY 3.0, CC BY-SA 3.0 or public domain",
        "227 MB",
        _zipped(_MNLI, train=392_702, dev_matched=10_000, dev_mismatched=10_000),
    ),
    "snli": Entry(
        "SNLI",
        "snli",
        "Bowman, Angeli, Potts and Manning, EMNLP 2015",
        "CC BY-SA 4.0",
        "95 MB",
        _zipped(_SNLI, train=550_152, dev=10_000, test=10_000),
    ),
    "symmetric": Entry(
        "FEVER Symmetric",
        "fever_symmetric",
        "Schuster, Shah, Yeo, Filizzola, Santus and Barzilay, EMNLP 2019",
        _WIKIPEDIA,
        "1 MB",
        {
            "dev": _plain(
                f"{_SYMMETRIC}/symmetric_v0.2",
                "fever_symmetric_dev.jsonl",
                708,
                "1d43d016da9264de2139cd10edd459ffbeac84f1fd85d60b70ab6ef63d283f81",
                "symmetric_v0.2/",
            ),
            "test": _plain(
                f"{_SYMMETRIC}/symmetric_v0.2",
                "fever_symmetric_test.jsonl",
                712,
                "b2ff560615bd3337c858bc5b09256d04f39aaa034aaae2351bb2d6345c110f83",
                "symmetric_v0.2/",
            ),
        },
    ),
    "hans": Entry(
        "HANS",
        "hans",
        "McCoy, Pavlick and Linzen, ACL 2019",
        "MIT",
        "15 MB",
        {
            "test": _plain(
                f"{_GITHUB}/tommccoy1/hans/master",
                "heuristics_evaluation_set.txt",
                30_000,
                "c55b62feef9913070e88f38938dc2492018c945ac81f70139346472494124e79",
            )
        },
    ),
    "healthver": Entry(
        "HealthVer",
        "healthver",
        "Sarrouti, Ben Abacha, Mrabet and Demner-Fushman, Findings of EMNLP 2021",
        "None stated; its authors ask to be cited",
        "1 MB",
        {
            "dev": _plain(
                _HEALTHVER,
                "healthver_dev.csv",
                1_917,
                "6f8ea31cbcf2ea5a2d3c82d65587d66e96de4f70e72642bbf7f61fec6ef8a93a",
            ),
            "test": _plain(
                _HEALTHVER,
                "healthver_test.csv",
                1_823,
                "cf457d2dcddd7a736408082d0037527884f7ca3bda06729e1da5ec9e3b135819",
            ),
        },
    ),
    "scitail": Entry(
        "SciTail",
        "scitail",
        "Khot, Sabharwal and Clark, AAAI 2018",
        "Apache 2.0 (its repository)",
        "14 MB",
        {
            "test": CatalogueSplit(
                "scitail_1.0_test.tsv",
                2_126,
                (
                    Download(
                        "http://data.allenai.org.s3.amazonaws.com/downloads/SciTailV1.1.zip",
                        "3fccd37350a94ca280b75998568df85fc2fc62843a3198d644fcbf858e6943d5",
                    ),
                ),
                "SciTailV1.1/tsv_format/scitail_1.0_test.tsv",
            )
        },
    ),
    "sick": Entry(
        "SICK",
        "sick",
        "Marelli, Menini, Baroni, Bentivogli, Bernardi and Zamparelli, LREC 2014",
        "CC BY-NC-SA 3.0",
        "under 1 MB",
        {
            "train": _sick(
                "train", 4_500, "097295b8ad526d80cefc7a56444424d7f39020729e589618b4d40bb654195e1a"
            ),
            "dev": _sick("trial", 500, "8a81f25e2807f64a9419218cf4bca1eca86f2b74de03b1311cad6e3262a15e94"),
            "test": _sick(
                "test_annotated", 4_927, "8a44227bb1f9d7249c0ac10cac54c5a6cc579195982b7f33fb0e3ebf5226b594"
            ),
        },
    ),
    "rte3": Entry(
        "RTE-3, English",
        "rte3_en",
        "Giampiccolo, Magnini, Dagan and Dolan, ACL-PASCAL Workshop 2007",
        "None stated; published freely for research",
        "under 1 MB",
        {
            "dev": _plain(
                _RTE_EN,
                "RTE3_pairs_dev-set-final.xml",
                800,
                "e7513162e19fde7bef84814654dc82698cf104142150fbbdf7826e67bae1d712",
            ),
            "test": _plain(
                _RTE_EN,
                "RTE3-TEST-GOLD.xml",
                800,
                "32bd2d2b0f275e7ce7046020762c6bb5d42132ad1736d2e3bbb4b9418ff86518",
            ),
        },
    ),
    "rte3-it": Entry(
        "RTE-3, Italian",
        "rte3_it",
        "Bentivogli and Magnini, Fondazione Bruno Kessler 2012",
        "CC BY 3.0",
        "under 1 MB",
        {
            "dev": _plain(
                _RTE_IT,
                "Italian_dev.xml",
                800,
                "7903acf1e39dea03d1297740e5bb2c2884ed02d00ce2ddde03d21a0773236364",
                "eop_format/",
            ),
            "test": _plain(
                _RTE_IT,
                "Italian_test.xml",
                800,
                "ca65cd7b6e5bd6c688547576d2b1de4540deff01dc1792fd39148b3f1adf6624",
                "eop_format/",
            ),
        },
    ),
    "mednli": Entry(
        "MedNLI",
        "mednli",
        "Romanov and Shivade, EMNLP 2018",
        "PhysioNet Credentialed Health Data License 1.5.0",
        "by agreement",
        {
            split: CatalogueSplit(f"mli_{split}_v1.jsonl", rows)
            for split, rows in (("train", 11_232), ("dev", 1_395), ("test", 1_422))
        },
        apply_at="https://physionet.org/content/mednli/1.0.0/",
    ),
    "rte5": Entry(
        "RTE-5",
        "rte5",
        "Bentivogli et al., TAC 2009",
        "TAC user agreement",
        "by agreement",
        {
            "dev": CatalogueSplit("RTE5_MainTask_DevSet.xml", 600),
            "test": CatalogueSplit("RTE5_MainTask_TestSet_Gold.xml", 600),
        },
        apply_at="https://tac.nist.gov/data/",
    ),
}

NAMES = tuple(f"{corpus}:{split}" for corpus, entry in CATALOGUE.items() for split in entry.splits)


def entry_of(name: str) -> Entry:
    return CATALOGUE[name.partition(":")[0]]


def split_of(name: str) -> CatalogueSplit:
    return entry_of(name).splits[name.partition(":")[2]]
