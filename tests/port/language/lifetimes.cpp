// Structs, destructors and smart pointers.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

int Release(void *block)
{
    printf("release %d\n", *static_cast<int *>(block));
    free(block);
    return 0;
}
void *Acquire(int id)
{
    void *block = malloc(sizeof(int));
    *(int *)block = id;
    return block;
}
using Block = std::unique_ptr<void, decltype(&Release)>;
struct Releaser {
    void operator()(void *block) const
    {
        Release(block);
    }
};

typedef struct {
    int id;
    float weight;
} Plain;

struct Case {
    const char *name;           // what is printed
    std::vector<int64_t> shape; // its dimensions
    Plain plain{1, 0.5f};
    bool done = false;
    static constexpr int kLimit = 3;
    int64_t Count() const
    {
        return shape.empty() ? 0 : shape[0] * kLimit;
    }
};

class Guard
{
public:
    Guard(const std::string &name, bool &flag) : name_(name), flag_(flag)
    {
        printf("open %s\n", name.c_str());
    }
    ~Guard();
    void Rename(const char *self)
    {
        this->name_ = self;
    }
    static int Zero()
    {
        return 0;
    }

private:
    std::string name_;
    bool &flag_;
    Block block_{Acquire(50), Release};
};

struct Holder {
    Block first{nullptr, &Release};
    Block second{nullptr, Release};
};

Guard::~Guard()
{
    printf("close %s %d\n", name_.c_str(), flag_);
}

Block Make(int id)
{
    Block made(Acquire(id), Release);
    return made;
}
void Refill(Block &block, bool &filled)
{
    block.reset(Acquire(9));
    filled = true;
}
void Consume(Block block)
{
    puts("consumed");
}
void Finish(Case *each, Case copy)
{
    each->done = true;
    copy.plain.id = 77;
}

int Early(bool leave)
{
    bool filled = false;
    std::shared_ptr<void> last(nullptr, [&filled](void *) {
        if (filled) {
            puts("was filled");
        }
        puts("last");
    });
    std::unique_ptr<void, int (*)(void *)> a(Acquire(1), Release);
    Block b(nullptr, Release);
    if (leave) {
        return printf("leaving\n");
    }
    Refill(b, filled);
    for (int i = 0; i < 2; i++) {
        std::unique_ptr<void, Releaser> inner(Acquire(20 + i));
        if (i == 0) {
            continue;
        }
        puts("body");
    }
    Guard guard("guard", filled);
    guard.Rename("renamed");
    return Guard::Zero();
}

int main()
{
    printf("%d\n", Early(true));
    printf("%d\n", Early(false));
    std::vector<Case> cases = {{"first", {2, 3}}, {"second", {}, {2, 1.5f}, true}};
    cases.push_back({.name = "third", .shape = {4}});
    Case copy = cases[0];
    copy.shape[0] = 9;
    Finish(&cases[2], cases[0]);
    for (const Case &each : cases) {
        printf("%s %ld %d %f %d\n", each.name, each.Count(), each.plain.id, each.plain.weight, each.done);
    }
    Plain plains[2] = {};
    plains[1] = copy.plain;
    plains[1].id++;
    printf("%d %d %d\n", plains[0].id, plains[1].id, copy.plain.id);

    auto made = Make(2);
    Block moved = std::move(made);
    printf("%d %d\n", made == nullptr, !!moved);
    moved = Make(3);
    Consume(std::move(moved));
    Holder holder;
    holder.first.reset(Acquire(4));
    holder.second = Make(5);
    std::vector<Block> blocks;
    blocks.emplace_back(Acquire(6), Release);
    blocks.push_back(Make(7));
    std::shared_ptr<void> shared(Acquire(8), Release);
    {
        auto again = shared;
        shared.reset();
        puts("still held");
    }
    auto numbers = std::make_unique<float[]>(2);
    std::unique_ptr<Plain> plain(new Plain{3, 4});
    numbers[1] = plain->weight;
    printf("%f\n", numbers.get()[1]);
    Release(Make(10).release());
    struct Releaser {
        void operator()(void *block) const
        {
            Release(block);
        }
    };
    std::unique_ptr<void, Releaser> unset;
    unset.reset(Acquire(11));
    std::vector<std::unique_ptr<void, Releaser>> several;
    several.emplace_back(Acquire(12));
    struct alignas(16) Aligned {
        int kind = 1;
    } aligned;
    std::shared_ptr<void> last(nullptr, [&](...) { printf("last %d\n", aligned.kind); });
    switch (__builtin_expect(aligned.kind, 1)) {
    case 1:
        aligned.kind++;
        [[fallthrough]];
    default:
        aligned.kind *= 3;
    }
    return 0;
}
