// Uses what C++ adds: exceptions, virtual calls, templates, comdats and guarded statics.
#include <stdio.h>

namespace {

struct Noisy {
  const char *name;
  explicit Noisy(const char *name) : name(name) { printf("+%s ", name); }
  Noisy(const Noisy &other) : name(other.name) { printf("=%s ", name); }
  ~Noisy() { printf("-%s ", name); }
};

struct Failure {
  int code;
  explicit Failure(int code) : code(code) {}
  virtual ~Failure() = default;
  virtual int severity() const { return 1; }
};

struct Disaster : Failure {
  using Failure::Failure;
  int severity() const override { return 9; }
};

} // namespace

struct Shape {
  int id = 7;
  virtual ~Shape() { printf("~shape "); }
  virtual double area() const = 0;
};
struct Named {
  virtual ~Named() = default;
  virtual const char *name() const { return "nameless"; }
};
struct Left : virtual Shape { int left = 1; };
struct Right : virtual Shape { int right = 2; };
struct Square final : Left, Right, Named {
  double side;
  explicit Square(double side) : side(side) {}
  double area() const override { return side * side + left + right; }
  const char *name() const override { return "square"; }
};

template <typename T, int N> struct Ring {
  T items[N] = {};
  static inline int made = 0;
  Ring() { made++; }
  template <typename F> void each(F visit) { for (T &item : items) visit(item); }
  T &operator[](int i) { return items[i % N]; }
};

template <typename... Ts> auto total(Ts... values) { return (values + ... + 0); }

inline int ticket() {
  static Noisy once("static");
  static int next = printf("first ");
  return next++;
}

__attribute__((noinline)) void fail(int how) {
  Noisy guard("guard");
  if (how == 0) throw Failure(10);
  if (how == 1) throw Disaster(20);
  if (how == 2) throw 30L;
  if (how == 3) throw "text";
}

__attribute__((noinline)) int relay(int how) {
  Noisy outer("outer");
  try {
    fail(how);
    return 0;
  } catch (const Disaster &disaster) {
    Noisy handler("handler");
    throw;
  } catch (long value) {
    return value;
  }
}

__attribute__((noinline)) Noisy pass(Noisy value) noexcept { return value; }

Ring<short, 3> global;

int main(int argc, char **) {
  for (int how = 0; how < 4 + argc; how++) {
    try {
      printf("returned %d\n", relay(how));
    } catch (const Failure &failure) {
      printf("caught %d %d\n", failure.code, failure.severity());
    } catch (...) {
      printf("caught something\n");
    }
  }

  Shape *volatile shape = new Square(argc + 0.5);
  Named *named = dynamic_cast<Named *>(shape);
  double (Shape::*volatile measure)() const = &Shape::area;
  int Right::*field = &Right::right;
  printf("%s %g %d %d\n", named->name(), (shape->*measure)(), shape->id, dynamic_cast<Right *>(shape)->*field);
  delete named;

  Ring<long, 5> ring;
  long running = argc;
  ring.each([&](long &item) { item = running *= 3; });
  auto [a, b, c] = global.items;
  printf("%ld %d %d %g\n", ring[13], decltype(ring)::made, a + b + c, total(1, 2.5, 'a'));
  int first = ticket();
  printf("%d %d %s\n", first, ticket(), pass(Noisy("temporary")).name);
  delete[] new Noisy[2]{Noisy("one"), Noisy("two")};
  return 0;
}
