"""All resources on RTE-3's 1,600 pairs, fitting included, beside their annotation."""

from benchmarks.measuring import compare, seconds
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import texts_of
from delex.language.annotation import annotate
from delex.language.bulk import Work, each_pair
from delex.masking.policy import LEX
from delex.studies.impact.assessment import assess, task_for
from delex.studies.impact.content import contents
from delex.studies.impact.resources import resource_names, resources_named


def main() -> None:
    task, work = task_for(load_corpus("rte3:dev"), test=load_corpus("rte3:test")), Work()
    pairs = task.corpus.pairs
    annotate("Warm it up.", "Load the pipeline.")
    annotation = seconds(lambda: list(each_pair(texts_of(pairs), work, "")))
    ours = seconds(
        lambda: assess(task, contents(pairs, "en", LEX, work), resources_named(resource_names("en"), "en"))
    )
    compare("Eight resources, once annotated / the annotation", ours, annotation, "at most 3")


if __name__ == "__main__":
    main()
