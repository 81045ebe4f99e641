"""Source lines, cut into pieces that the page colours."""

from pygments.lexers import CppLexer, PythonLexer
from pygments.token import Token

MAX_COLOURED_CHARACTERS = 1 << 18
STYLES = {
    Token.Comment.Preproc: "keyword",
    Token.Comment.PreprocFile: "string",
    Token.Comment: "comment",
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.String: "string",
    Token.Number: "number",
}


def pieces(file: str, lines: list[str]) -> list[list[str]]:
    """For each line, its texts and their styles by turns."""
    text = "\n".join(lines) + "\n"
    if len(text) > MAX_COLOURED_CHARACTERS:
        return [[line, ""] for line in lines]
    lexer = PythonLexer() if file.lower().endswith(".py") else CppLexer()
    result: list[list[str]] = [[]]
    for _, token, value in lexer.get_tokens_unprocessed(text):
        style = next((style for kind, style in STYLES.items() if token in kind), "")
        style = "api" if token in Token.Name and value.startswith("acl") else style
        for number, part in enumerate(value.split("\n")):
            if number:
                result.append([])
            if result[-1] and result[-1][-1] == style:
                result[-1][-2] += part
            elif part:
                result[-1] += part, style
    return result[: len(lines)]
