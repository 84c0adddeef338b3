"""Every target for the default models in one run, each beside its yardstick. It takes about ten minutes."""

from benchmarks import classroom, encoder, pages, start_up
from benchmarks.measuring import compare


def main() -> None:
    classroom.main(minutes=1)
    stock = encoder.main()
    start_up.main()
    first, peak = pages.main()
    compare("Importance's first full view / one stock forward pass", first["importance"], stock, "at most 45")
    print(f"The app's peak memory with every page opened: {peak:.0f} MB (target: at most 2,000)")


if __name__ == "__main__":
    main()
