from counting import HostWork, counted_cycles


def host_work(*operators):
    """Of a model whose operators are (kind, where it runs, name of its result)."""
    return HostWork.of(
        {
            "operators": [
                {"name": kind, "runs_on": site, "outputs": [index]}
                for index, (kind, site, _) in enumerate(operators)
            ],
            "tensors": [{"name": name} for _, _, name in operators],
        }
    )


def row(kind, name, cycles, target="NPU"):
    return {"Original Operator": kind, "Name": name, "Op Cycles": str(cycles), "Target": target}


def test_vela_is_not_charged_for_what_our_host_computes():
    host = host_work(("CONV_2D", "array", "a"), ("ARG_MAX", "host", "b"))
    report = [row("Conv2D", "a", 100), row("ArgMax", "a step of b", 500), row("N/A", "b", 700)]
    assert counted_cycles([report], host) == 100


def test_two_operators_of_one_kind_are_told_apart():
    host = host_work(("RESIZE_BILINEAR", "move", "a"), ("RESIZE_BILINEAR", "host", "b"))
    report = [row("ResizeBilinear", "a", 10), row("ResizeBilinear", "b", 900)]
    assert counted_cycles([report], host) == 10


def test_no_kind_is_left_out_unless_our_host_has_it():
    host = host_work(("SOFTMAX", "vector", "a"))
    assert counted_cycles([[row("Softmax", "a", 40)]], host) == 40


def test_the_npu_that_does_more_of_the_counted_work_wins_and_then_the_faster():
    host = host_work(("CONV_2D", "array", "a"), ("MEAN", "vector", "b"), ("ARG_MAX", "host", "c"))
    partial = [row("Conv2D", "a", 50), row("Mean", "b", 0, "CPU")]
    slow = [row("Conv2D", "a", 90), row("Mean", "b", 9), row("ArgMax", "c", 1)]
    fast = [row("Conv2D", "a", 70), row("Mean", "b", 7), row("ArgMax", "c", 0, "CPU")]
    assert counted_cycles([partial, slow, fast], host) == 77


def test_a_model_that_vela_leaves_to_its_cpu_has_no_figure():
    host = host_work(("CONV_2D", "array", "a"))
    assert counted_cycles([[], [row("Conv2D", "a", 0, "CPU")]], host) is None
