PAGE = '<p title="Daniel parked his van.">Daniel parked his van.</p>\n'
RESOLVED_PAGE = PAGE.replace(">Daniel parked his", ">Daniel parked Daniel's")
NOTES = "Daniel parked his van.\n\n    Daniel parked his van.\n"


def test_a_directory_keeps_its_names_and_markup(run_resolve, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/page.html").write_text(PAGE)
    (tmp_path / "site/notes.md").write_text(NOTES)
    (tmp_path / "site/notes.txt").write_text(NOTES)
    assert run_resolve("site", "-o", "out/").exit_code == 0
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        "page.html": RESOLVED_PAGE,
        # Only in Markdown is every indented block code.
        "notes.md": NOTES.replace("his", "Daniel's", 1),
        "notes.txt": NOTES.replace("his", "Daniel's"),
    }


def test_html_is_written_to_an_html_file(run_resolve, tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    assert run_resolve("page.html", "-o", "new.html").exit_code == 0
    assert (tmp_path / "new.html").read_text() == RESOLVED_PAGE


def test_html_is_detected_on_standard_input(run_resolve):
    doctype = "<!DOCTYPE html>\n"
    assert run_resolve(input=doctype + PAGE).stdout == doctype + RESOLVED_PAGE
