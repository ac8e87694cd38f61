import pytest
from pydantic import ValidationError

from sumgate.generators.design import Blueprint, Design


def test_the_default_is_thirty_texts_of_nine_by_ten():
    assert Design().blueprints() == [Blueprint(9, 10, number) for number in range(1, 31)]


def test_the_grid_is_one_setting():
    blueprints = Design(grid=True).blueprints()
    assert len(set(blueprints)) == 270
    assert {blueprint[:2] for blueprint in blueprints} == {
        (p, s) for p in (6, 9, 12) for s in (5, 10, 15)
    }


def test_a_size_is_a_number_or_a_list_and_counts_once():
    design = Design(texts=1, paragraphs=4, sentences=[2, 7, 2])
    assert design.blueprints() == [Blueprint(4, 2, 1), Blueprint(4, 7, 1)]


@pytest.mark.parametrize("settings", [{}, {"grid": True}, {"domains": "contract", "rotate": True}])
def test_a_design_survives_json(settings):
    design = Design(**settings)
    assert Design.model_validate_json(design.model_dump_json()) == design


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"grid": True, "paragraphs": 9}, "not both"),
        ({"rotate": True, "paragraphs": [9, 10]}, "multiple of 3, not 10"),
        ({"paragraphs": 0}, "greater than 0"),
        ({"sentences": True}, "valid integer"),
        ({"texts": -1}, "greater than 0"),
        ({"sentences": []}, "empty"),
        ({"domains": []}, "empty"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        Design(**settings)
