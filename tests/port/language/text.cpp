// Formats, streams and strings. 中文注释
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

#define TITLE "结果"

string Describe(const vector<int64_t> &shape)
{
    string text = "[";
    for (size_t i = 0; i < shape.size(); i++) {
        text += to_string(shape[i]) + (i + 1 < shape.size() ? ", " : "");
    }
    return text + ']';
}

int main()
{
    int64_t big = -5000000000;
    printf(TITLE ": %" PRId64 " %5d|%-5d|%05d %#x %o %*d %.*f %10s|%-6s|%.2s\n", big, 1, 2, 3, 255, 8, 4, 7, 2, 3.14159,
           "右", "l", "abc");
    printf("tab\t quote\" apostrophe' back\\ {braces} \x41\101 %%\n"
           "joined\n");
    fprintf(stdout, "%s\n", Describe({1, 2}).c_str());
    fprintf(stderr, "not compared\n");
    char buffer[8], name[] = "name";
    snprintf(buffer, sizeof(buffer), "%s-%d", name, 123456);
    printf("%s %zu %d %d\n", buffer, strlen(buffer), strcmp(name, "name") == 0, string(buffer) != "x");
    fflush(stdout);

    vector<float> data = {0.1f, 1234567.f, 1e-5f};
    vector<int8_t> letters = {65};
    cout << TITLE << ' ' << 1 << " " << 2.50 << " " << true << " " << big << " " << letters[0] << +letters[0] << endl;
    for (auto x : data) {
        cout << x << " " << x / 3 << "\n";
    }
    cout << fixed << setprecision(2) << setw(8) << data[0] << left << setfill('.') << setw(5) << 7 << '|' << std::endl;
    cout << scientific << data[1] << defaultfloat << " " << data[1] << hex << " " << 255 << dec << boolalpha << " "
         << (big < 0) << flush;
    cerr << "not compared" << endl;
    ostringstream line;
    line << "n=" << data.size() << string(3, '=') << to_string(data[0]);
    cout << line.str() << " " << line.str().length() << " " << name << buffer << endl;
    cout.setf(ios::fixed);
    cout << 0.5 << (big == NULL ? "zero" : "not zero") << endl;
    printf("%s %d %d %d\n", strstr(name, "am"), !strstr(buffer, "x"), strncmp(name, "nab", 2) == 0,
           line.str().compare("z") < 0);
    strcpy(buffer, "copied");
    printf("%s %d\n", buffer, line.str().find("==") != string::npos);
    return 0;
}
