// Reaches nested, generic and compiler-named code only by reflection, and prints "7 12 ok 42 6".
// Nothing calls the methods named Unused.
using System;
using System.Collections;

namespace Plugins {
    class Outer {
        class Inner {
            static int Run(int x) { return x + 1; }
            static int Unused() { return 0; }
        }
    }

    class Box<T> {
        public T Same(T value) { return value; }
        public int Unused() { return 0; }
        class Lid<U> {
            static string Open<V>(V value) { return value.ToString(); }
        }
    }

    class Counter : IEnumerable {
        IEnumerator IEnumerable.GetEnumerator() { yield return 42; }
        static int Twice(int x) { Func<int> twice = () => x * 2; return twice(); }
    }

    static class Program {
        const System.Reflection.BindingFlags Any = (System.Reflection.BindingFlags)60;

        static Type Find(string name) { return Type.GetType("Plugins." + name, true); }

        static void Main() {
            object inner = Find("Outer+Inner").GetMethod("Run", Any).Invoke(null, new object[] { 6 });
            Type box = Find("Box`1").MakeGenericType(typeof(int));
            object same = box.GetMethod("Same").Invoke(Activator.CreateInstance(box), new object[] { 12 });
            object lid = Find("Box`1+Lid`1").MakeGenericType(typeof(string), typeof(long))
                .GetMethod("Open", Any).MakeGenericMethod(typeof(string)).Invoke(null, new object[] { "ok" });
            IEnumerator items = ((IEnumerable)Activator.CreateInstance(Find("Counter"))).GetEnumerator();
            items.MoveNext();
            object twice = Find("Counter").GetMethod("Twice", Any).Invoke(null, new object[] { 3 });
            Console.WriteLine("{0} {1} {2} {3} {4}", inner, same, lid, items.Current, twice);
        }
    }
}
