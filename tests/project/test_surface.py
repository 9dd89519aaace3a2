from tests.project import surface


def test_no_public_name_argument_flag_or_route_goes_or_changes_and_none_comes_by_accident():
    recorded, found = set(surface.RECORD.read_text().splitlines()), surface.facts()

    assert sorted(recorded - found) == [], "Programs rely on these. Bring them back."
    assert sorted(found - recorded) == [], "To keep these for good, run: python -m tests.project.surface"
