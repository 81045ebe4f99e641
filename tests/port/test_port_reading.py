"""What a port keeps of its sample, and what it says about the lines that it cannot keep."""

import pytest

SAMPLE = """\
/**
 * Licence text.
 */
#include <cstdio>
#include <vector>
#define LOG_PRINT(message, ...) do { printf(message, ##__VA_ARGS__); } while (0)
#define CHECK_RET(cond, action) \\
    do { if (!(cond)) { action; } } while (0)
#define ROWS 2  // 行数

namespace {
// 计算元素个数
int64_t Count(const std::vector<int64_t> &shape)
{
    int64_t count = 1;  /* so far */
    for (auto extent : shape) {
        count *= extent;
        // end of the loop
    }

    return count;
}
}  // namespace

int main()
{
    CHECK_RET(Count({ROWS, 3}) == 6, LOG_PRINT("错误 %d\\n", ROWS); return 1);  // 检查
}
"""
PORT = '''\
# Licence text.

"""The Python port of sample.cpp."""

import sys

from pyacl_sim.cpp import printf


def LOG_PRINT(message, *args):
    printf(message, *args)


# The macro CHECK_RET is written out where it is used.

ROWS = 2  # 行数


# 计算元素个数
def Count(shape):
    count = 1  # so far
    for extent in shape:
        count *= extent
        # end of the loop

    return count


def main():
    if Count([ROWS, 3]) != 6:  # 检查
        LOG_PRINT("错误 %d\\n", ROWS)
        return 1


if __name__ == "__main__":
    sys.exit(main())
'''


@pytest.mark.parametrize(
    "saved",
    [SAMPLE, SAMPLE.replace("\n", "\r\n"), "\ufeff" + SAMPLE, SAMPLE.replace("    ", "\t"), SAMPLE.rstrip()],
    ids=["clean", "crlf", "byte-order-mark", "tabs", "no-final-newline"],
)
def test_names_order_and_comments_are_kept_however_the_file_was_saved(port_of, saved):
    assert port_of(saved, "my samples 示例/sample.cpp").text == PORT


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("long double wide = 1;", "long double"),
        ("again: if (n++ < 3) goto again;", "backwards"),
        ('printf("%Lf", 1.0L);', "printing a value of this type"),
        ("struct timeval start;", "timeval"),
        ('const char *names[] = {"a"}; n = names[0][0];', "characters of a C string"),
        ('asm("nop");', "statement"),
        ('std::ifstream file("data.bin");', "ifstream"),
        ("n = (n++, n + 1);", "comma"),
        ("aclnnNoSuchThing(n);", "aclnnNoSuchThing"),
        ("n = sizeof(std::vector<int>);", "size of a library class"),
    ],
)
def test_what_is_not_translated_is_marked_at_its_line(port_of, line, cause):
    port = port_of(f'#include <fstream>\nint main() {{\n  int n = 0;\n  {line}\n  printf("after");\n}}\n')

    [problem] = port.problems
    assert "sample.cpp:4: " in problem
    assert cause in problem
    before, after = port.text.split("NOT TRANSLATED, line 4")
    assert "fault of pyacl-sim" not in problem
    assert "n = 0" in before
    assert line in after
    assert after.index("raise NotImplementedError") < after.index('printf("after")')


def test_only_a_missing_header_of_the_samples_own_is_a_problem(port_of):
    [problem] = port_of('#include <sys/wait.h>\n#include <variant>\n#include "mine.h"\nint main() {}').problems

    assert "sample.cpp:3: 'mine.h' file not found" in problem


def test_a_call_stays_though_it_does_nothing(port_of):
    assert "    Stub(1)\n" in port_of("void Stub(int) {}\nint main() { Stub(1); }").text


def test_a_format_without_its_argument_is_noted(port_of):
    port = port_of('int main() { long n = 3; printf("%ld %f", n, n); }')

    assert port.problems == []
    assert "%f has no argument of its kind" in port.notes[0]
    assert 'printf("%ld %f", n, 0)' in port.text


def test_a_long_table_stays_a_table(port_of):
    port = port_of(f"int main() {{ std::vector<int> v = {{{', '.join(map(str, range(200)))}}}; return v[199]; }}")

    assert len(port.text.splitlines()) < 40
    scope = {}
    exec(port.text, scope)
    assert scope["main"]() == 199


def test_the_samples_text_stays_text(port_of):
    port = port_of('// \\N """ \x0c import os\nint main() { return sizeof("\\"\'\\\\\\n"); }', 'a"""b\\.cpp')

    scope = {}
    exec(port.text, scope)
    assert scope["main"]() == 5
    assert "os" not in scope
