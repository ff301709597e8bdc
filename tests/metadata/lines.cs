// Each method's first line prints its own number, file and line, as its StackTrace has them.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading.Tasks;
using static Lines.Program;

namespace Lines
{
    class Box<T> : IComparable<KeyValuePair<T, int>>
    {
        public Box() { Here(); }
        public void Put(T item) { Here(); }
        public void Put(T[] items, ref int count) { Here(); }
        public void Put<U>(T item, List<U> others) { Here(); }
        public virtual void Read(in long value) { Here(); }
        int IComparable<KeyValuePair<T, int>>.CompareTo(KeyValuePair<T, int> other) { return Here(); }
        public class Inner<U> { public static void Run(U[,] grid, T item) { Here(); } }
    }

    class Größe : IEnumerable<KeyValuePair<int, string>>
    {
        public int 値 { get { return Here(); } }
        IEnumerator<KeyValuePair<int, string>> IEnumerable<KeyValuePair<int, string>>.GetEnumerator() { Here(); yield break; }
        System.Collections.IEnumerator System.Collections.IEnumerable.GetEnumerator() { Here(); return null; }
    }

    static class Program
    {
        public static int Here()
        {
            StackFrame frame = new StackTrace(true).GetFrame(1);
            Console.WriteLine("{0}\t{1}\t{2}", frame.GetMethod().MetadataToken & 0xffffff, frame.GetFileName(), frame.GetFileLineNumber());
            return 0;
        }

        static void Overload(int value) { Here(); }
        static void Overload(string value) { Here(); }
        static unsafe void Overload(char* value, byte[][] rows) { Here(); }
        static void Overload<T>(T value) { Here(); }
        static async Task Later() { Here();
            await Task.CompletedTask;
        }
        static void Loop(int count) { while (Here() < count)
            count--;
        }

        static unsafe void Main()
        {
            int count = 0;
            var box = new Box<double>();
            box.Put(1.0);
            box.Put(new double[0], ref count);
            box.Put(1.0, new List<string>());
            box.Read(1);
            ((IComparable<KeyValuePair<double, int>>)box).CompareTo(default);
            new Box<string>().Put("shared");
            Box<string>.Inner<int>.Run(null, null);
            count += new Größe().値;
            foreach (var pair in (IEnumerable<KeyValuePair<int, string>>)new Größe()) { }
            ((System.Collections.IEnumerable)new Größe()).GetEnumerator();
            Overload(1);
            Overload("one");
            Overload(null, null);
            Overload<int>(1);
            Later().Wait();
            Loop(0);
            Func<int> lambda =
                () => Here();
            lambda();
            int Local() { return Here() + count; }
            Local();
            Elsewhere();
        }

#line 70000 "template.txt"
        static void Elsewhere() { Here(); }
    }
}
