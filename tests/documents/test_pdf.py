from benchmarks.saving import pdf_of


def column(*lines, left=72, top=700, size=11):
    return [(left, top - 14 * row, size, line) for row, line in enumerate(lines)]


def test_ligatures_and_the_typesetters_hyphens_are_undone(read):
    page = column(
        "The ﬁrst ferry is an exam-",
        "ple of a rather well-",
        "known, if sadly anti-",
        "European, and a day-",
        "long or day-long oﬀer.",
    )
    assert read("essay.pdf", pdf_of([page])).normalised == (
        "The first ferry is an example of a rather well-known, if sadly anti-European, "
        "and a day-long or day-long offer."
    )


def test_a_sentence_runs_on_over_columns_pages_headers_and_numbers(read):
    def page(number, *body):
        return [*body, (72, 800, 11, f"Student 01, page {number}"), (280, 40, 11, f"- {number} -")]

    first = page(
        1, *column("The boat left", "the old har-"), *column("bour and", "was depart-", left=320)
    )
    second = page(2, *column("ing for good", "that spring."))
    assert read("essay.pdf", pdf_of([first, second])).normalised == (
        "The boat left the old harbour and was departing for good that spring."
    )


def test_a_lone_page_loses_its_header_and_keeps_its_title(read):
    body = column("The boat left the harbour", "early in the morning, and", "it never came back.")
    page = [(72, 800, 10, "Student 01"), (72, 740, 16, "Ferries"), *body, (280, 40, 10, "1")]
    assert read("essay.pdf", pdf_of([page])).normalised.startswith("Ferries The boat")
    assert read("essay.pdf", pdf_of([page])).normalised.endswith("came back.")


def test_footnotes_and_their_marks_are_left_out(read):
    page = [
        (72, 700, 10, "It left."),
        (112, 704, 6, "1"),
        (115, 700, 10, " It carried 40 people"),
        *column("and never came back to the town.", top=686, size=10),
        (72, 100, 8, "1 See the log."),
    ]
    assert read("essay.pdf", pdf_of([page])).normalised == (
        "It left. It carried 40 people and never came back to the town."
    )


def test_a_scanned_page_among_others_is_reported(read):
    document = read("essay.pdf", pdf_of([column("The boat left."), None, column("It sank.")]))
    assert document.warnings == (
        "essay.pdf: these pages are scanned pictures, and were not read: 2.",
    )


def test_a_body_that_repeats_itself_is_no_header(read):
    page = [(72, 800, 11, "Student 01"), *column(*["Row the boat ashore,"] * 12)]
    assert read("song.pdf", pdf_of([page, page])).words == 2 * 12 * 4


def test_a_list_loses_the_numbers_that_were_drawn_and_keeps_one_that_was_typed(read):
    page = [
        (72, 700, 10, "1."),
        (90, 700, 10, "Boats."),
        (72, 686, 10, "2."),
        (90, 686, 10, "Ropes, of which we had"),
        (72, 672, 10, "3. That was all."),
    ]
    assert read("essay.pdf", pdf_of([page])).normalised == (
        "Boats. Ropes, of which we had 3. That was all."
    )
