from fractions import Fraction

from verify.fourier import save_network, sign_network

JUMP = "1 + x if x <= 0 else 1 + cos(pi*x)"


def holds(enclosure, value, slack="1e-32"):
    return Fraction(enclosure["lower"]) - Fraction(slack) <= Fraction(value) <= Fraction(enclosure["upper"])


def test_json_has_the_enclosure_and_the_grid(verify_command):
    found = verify_command("error", JUMP, "-m", 4, "-W", 160, "-L", 20, "--digits", 25, "--all", "--json").json
    assert holds(found["error"], "0.00125614025196126468060169935246")
    assert Fraction(found["error"]["upper"]) / Fraction(found["error"]["lower"]) - 1 < Fraction("1e-25")
    assert found["grid"]["error"] < 1e-11 and not found["grid"]["agrees"]
    assert Fraction(found["bound"]["lower"]) > Fraction(found["error"]["upper"])
    assert {"depth_term", "width_term", "overshoot", "overshoot_width", "constant"} < found.keys()


def test_text_says_whether_the_grid_agrees(verify_command):
    assert "which disagrees" in verify_command("error", "sgn(x)", "-L", 20, "-p", 1).out
    assert "which agrees" in verify_command("error", "-x^2", "-m", 1, "-W", 8, "-p", "inf", "--on", "[0, pi]").out


def test_an_exact_fit_is_a_bound(verify_command):
    finished = verify_command("error", "cos(pi*x/4)", "-m", 1, "-W", 4)
    assert finished.code == 0 and "cannot be told from 0" in finished.out


def test_a_stored_network(verify_command, tmp_path):
    save_network(sign_network(5), tmp_path / "net.json")
    found = verify_command("error", "sign(x)", "--network", "net.json", "-p", 1, "--json").json
    assert holds(found["error"], "0.0513772236485981103232498745790") and found["grid"]["agrees"]
    assert verify_command("error", "sign(x)", "--network", "net.json", "-L", 5).code == 2


def test_a_target_outside_the_class(verify_command):
    finished = verify_command("error", "1/(3x - 1)", "-m", 1, "-W", 10, "-L", 5)
    assert finished.code == 2 and "unbounded just left of x = 1/3" in finished.err
