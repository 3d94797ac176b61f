import pytest

from mockapi.control.client import ControlError

MIDNIGHT, NINE = "2030-01-05T00:00:00Z", "2030-01-05T09:00:00Z"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *(
            (it, MIDNIGHT)
            for it in ("2030-01-05", "2030/01/05", "2030-1-5", "5 Jan 2030", "January 5th, 2030", "20300105")
        ),
        *(
            (it, NINE)
            for it in ("2030-01-05T09:00", "2030-01-05 9:00 ", "2030-01-05t10:00:00+01:00", "05-JAN-2030 09:00 UTC")
        ),
        ("Sat, 05 Jan 2030 09:00:00 GMT", NINE),
    ],
)
def test_an_instant_is_read_alike_by_the_control_api_a_fixture_and_the_command_line(mock, written, meant):
    server = mock(f"sandboxes: {{own: {{now: '{written}'}}}}", now=written)
    sandboxes = [
        server.existing(),
        server.existing("own"),
        server.sandbox(now=written),
        server.sandbox(now="2000-01-01"),
    ]
    sandboxes[-1].clock.set(written)
    assert {it.call("GET", "/clock")["now"] for it in sandboxes} == {meant}


@pytest.mark.parametrize("written", ["05/01/2030", "2030-02-30", "5 Jam 2030", "soon"])
def test_one_that_is_ambiguous_or_wrong_is_refused(mock, written):
    with pytest.raises(ControlError, match="Write it like 2030-01-31T09:00:00Z"):
        mock().sandbox(now=written)


@pytest.mark.parametrize("written", ["15/01/2030", "15.01.2030", "1/15/2030"])
def test_a_day_past_the_twelfth_cannot_be_a_month(mock, written):
    assert mock().sandbox(now=written).call("GET", "/clock")["now"] == "2030-01-15T00:00:00Z"
