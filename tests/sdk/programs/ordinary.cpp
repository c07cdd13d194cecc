// An application that uses what freestanding C++ has, and prints what it finds.
#include <new>
#include <stdint.h>
#include <stdio.h>

#include <pqboot/app.h>

namespace {

struct Shape {
    virtual ~Shape() = default;
    virtual int sides() const = 0;
};

struct Named : Shape {
    explicit Named(const char *given = "element") : name(given) {
        printf("+%s ", name);
    }
    ~Named() override {
        printf("-%s ", name);
    }
    int sides() const override {
        return 3;
    }
    const char *name;
};

struct alignas(128) Wide {
    char bytes[3];
};

struct Hasty {
    Hasty() {
        Hasty *volatile self = this;
        self->later();
    }
    virtual void later() = 0;
};

struct Late : Hasty {
    void later() override {
    }
};

Named global("global");

const Shape &once() {
    static Named local("local");
    return local;
}

} // namespace

int main() {
    printf("%d ", once().sides() + once().sides());
    Shape *volatile shape = new Named("new");
    delete shape;
    delete[] new Named[2];
    alignas(Named) char room[sizeof(Named)];
    (new (room) Named("placed"))->~Named();
    Wide *volatile wide = new Wide;
    char *volatile huge = new (std::nothrow) char[1 << 24];
    printf("%d %d ", int(uintptr_t(wide) % alignof(Wide)), huge == nullptr);
    delete wide;
    printf("%d ", pqb_app_confirm() == PQB_OK);
#ifdef LEAVE
    LEAVE;
#endif
}
