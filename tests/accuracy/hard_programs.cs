// More programs for the rig of programs.cs, each of a shape that is hard for an estimate of the profiler's cost.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using static Rig;

namespace Programs
{
    // A frame loop: calls that cost nothing, calls that cost about a probe, and a plain loop, in turns.
    static class Phases
    {
        static readonly List<int> items = new List<int>(new int[1000]);

        static long Mix(long value)
        {
            for (int i = 0; i < 50; i++)
                value = value * 31 + (value >> 7) + i;
            return value;
        }
        static void Tiny()
        {
            for (int pass = 0; pass < 10; pass++)
                for (int i = 0; i < items.Count; i++)
                    Sink += items[i];
        }
        static void Small()
        {
            for (int i = 0; i < 20000; i++)
                Sink = Mix(Sink);
        }
        static void Plain() => Work.Steps(500000);
        public static void Run()
        {
            for (int frame = 0; frame < Scaled(40); frame++) { Part(Tiny); Part(Small); Part(Plain); }
        }
    }

    // Each loop ends in something that happens for the first time: an instantiation, a type's initializer, a throw.
    static class LoopThenFirstUse
    {
        struct Pair { public long Left, Right; }
        static class Table { public static readonly long[] Values; static Table() { Values = new long[16]; } }
        interface IStore { void Put(long value); }
        class Store<T> : IStore { public void Put(long value) => Kept = new List<T> { default(T) }; }

        static void BeforeGeneric()
        {
            IStore store = new Store<Pair>();
            long sum = Sink;
            for (int i = 0, end = Scaled(40000000); i < end; i++)
                sum = sum * 31 + (sum >> 7) + i;
            store.Put(sum);
        }
        static void BeforeThrow()
        {
            long sum = Sink;
            try {
                for (int i = 0, end = Scaled(20000000); i < end; i++)
                    sum = sum * 31 + (sum >> 7) + i;
                throw new FormatException();
            } catch (FormatException) {
                Sink = sum + Table.Values[0];
            }
        }
        static void Queries() => Sink += new Pair[20].GroupBy(p => p.Left).OrderBy(g => g.Key).ToDictionary(g => g.Key).Count;
        public static void Run() { Part(BeforeGeneric); Part(BeforeThrow); Part(Queries); }
    }

    // A backtrace costs the profiler more on a deep stack, and the program nothing more.
    static class DeepGarbage
    {
        static void Descend(int depth, Action bottom)
        {
            if (depth == 0)
                bottom();
            else
                Descend(depth - 1, bottom);
            Sink++;
        }
        static void Box()
        {
            for (int i = 0, end = Scaled(40000); i < end; i++)
                Kept = i;
        }
        static void Throw()
        {
            for (int i = 0, end = Scaled(2000); i < end; i++)
                try { throw new FormatException(); } catch (FormatException) { Sink++; }
        }
        static void Boxes() => Descend(40, Box);
        static void Throws() => Descend(40, Throw);
        static void Buffers()
        {
            for (int i = 0, end = Scaled(20000); i < end; i++)
                Kept = new byte[4000];
        }
        static void Compute() => Work.Steps(Scaled(20000000));
        public static void Run() { Part(Boxes); Part(Throws); Part(Buffers); Part(Compute); }
    }

    // Threads that block elsewhere than in a sleep, a lock or a socket.
    static class OddWaits
    {
        static class Slow { public static int Value; static Slow() { Thread.Sleep(200); Value = 1; } }

        static void Child() { using (var child = Process.Start("sleep", "0.2")) child.WaitForExit(); }
        static void Initializer() => Sink += Slow.Value;
        static void Queue() => new BlockingCollection<int>().TryTake(out int item, 200);
        static void Poll() => SpinWait.SpinUntil(() => false, 200);
        static void Compute() => Work.Steps(Scaled(40000000));
        public static void Run()
        {
            var threads = new Action[] { Child, Initializer, Initializer, Queue, Poll }
                .Select(wait => new Thread(() => Part(wait))).ToList();
            threads.ForEach(thread => thread.Start());
            Part(Compute);
            threads.ForEach(thread => thread.Join());
        }
    }

    // Two threads work for some ms before each of their first calls, and so beside each other's compiling.
    static class Stages
    {
        static void Mark<TJob, TStage>() => Sink++;
        static void Job<T>(int steps)
        {
            Action[] marks = { Mark<T, byte>, Mark<T, sbyte>, Mark<T, short>, Mark<T, ushort>, Mark<T, int>,
                               Mark<T, uint>, Mark<T, long>, Mark<T, ulong>, Mark<T, float>, Mark<T, double> };
            long state = 1;
            foreach (Action mark in marks) {
                for (int i = 0; i < steps; i++)
                    state = state * 31 + (state >> 7) + i;
                mark();
            }
            Sink += state;
        }
        static void Longer() => Job<int>(Scaled(4500000));
        static void Shorter() => Job<long>(Scaled(3000000));
        static void Rest() => Work.Steps(Scaled(20000000));
        public static void Run()
        {
            var other = new Thread(() => Part(Shorter));
            other.Start();
            Part(Longer);
            other.Join();
            Part(Rest);
        }
    }

    // The program's own native calls: one blocks, and one works.
    static class NativeCalls
    {
        [DllImport("libc")] static extern int usleep(int microseconds);
        [DllImport("libc")] static extern IntPtr memchr(byte[] bytes, int value, IntPtr size);

        static void Nap() { for (int i = 0; i < 20; i++) usleep(10000); }
        static void Search()
        {
            var bytes = new byte[1 << 20];
            for (int i = 0, end = Scaled(1000); i < end; i++)
                memchr(bytes, 1, (IntPtr)bytes.Length);
        }
        static void Compute() => Work.Steps(Scaled(30000000));
        public static void Run() { Part(Nap); Part(Search); Part(Compute); }
    }

    // Four threads queue for a monitor and for a reader-writer lock, and work only while they hold one.
    static class Convoy
    {
        static readonly object gate = new object();
        static readonly ReaderWriterLockSlim table = new ReaderWriterLockSlim();

        static void Monitored()
        {
            for (int i = 0, end = Scaled(200); i < end; i++)
                lock (gate)
                    Work.Steps(25000);
        }
        static void Written()
        {
            for (int i = 0, end = Scaled(100); i < end; i++) {
                table.EnterWriteLock();
                Work.Steps(25000);
                table.ExitWriteLock();
            }
        }
        static void Alone() => Work.Steps(Scaled(40000000));
        public static void Run()
        {
            var threads = Enumerable.Range(0, 4).Select(_ => new Thread(() => { Part(Monitored); Part(Written); })).ToList();
            threads.ForEach(thread => thread.Start());
            threads.ForEach(thread => thread.Join());
            Part(Alone);
        }
    }

    // Every call is short: one kind misses the cache, and the other is made more often.
    static class CacheMisses
    {
        static int[] next;
        static int Follow(int at) => next[at];
        static int Twice(int value) => value + value;

        static void Fill()
        {
            var links = new int[1 << 23];
            for (int i = 0; i < links.Length; i++)
                links[i] = (i * 1664525 + 1013904223) & (links.Length - 1);
            next = links;
        }
        static void Chase()
        {
            int at = 0;
            for (int i = 0, end = Scaled(800000); i < end; i++)
                at = Follow(at);
            Sink += at;
        }
        static void Add()
        {
            for (int i = 0, end = Scaled(2000000); i < end; i++)
                Sink += Twice(i);
        }
        public static void Run() { Part(Fill); Part(Chase); Part(Add); }
    }

    // Reads a file that the system has cached: the calls that could block only copy.
    static class CachedFile
    {
        static FileStream file;
        static void Load()
        {
            var chunk = new byte[1 << 16];
            for (int pass = 0, end = Scaled(250); pass < end; pass++) {
                file.Position = 0;
                for (int count; (count = file.Read(chunk, 0, chunk.Length)) > 0;)
                    Sink += count;
            }
        }
        static void Compute() => Work.Steps(Scaled(25000000));
        public static void Run()
        {
            using (file = new FileStream(Path.GetTempFileName(), FileMode.Open, FileAccess.ReadWrite, FileShare.None, 1, FileOptions.DeleteOnClose)) {
                file.Write(new byte[1 << 22], 0, 1 << 22);
                Part(Load);
            }
            Part(Compute);
        }
    }

    // Four workers live side by side but work in turns, and caller and callee both work some 350 ns a call.
    static class Shifts
    {
        static long Price(long value)
        {
            for (int i = 0; i < 250; i++)
                value = value * 31 + (value >> 7) + i;
            return value;
        }
        static void Batch()
        {
            long sum = 1;
            for (int i = 0, end = Scaled(35000); i < end; i++) {
                for (int j = 0; j < 250; j++)
                    sum = sum * 31 + (sum >> 7) + j;
                sum = Price(sum);
            }
            Sink += sum;
        }
        static void Report() => Work.Steps(Scaled(25000000));
        public static void Run()
        {
            var gate = new object();
            var done = new Barrier(4);
            var threads = Enumerable.Range(0, 4).Select(_ => new Thread(() => { lock (gate) Part(Batch); done.SignalAndWait(); })).ToList();
            threads.ForEach(thread => thread.Start());
            threads.ForEach(thread => thread.Join());
            Part(Report);
        }
    }

    // A thread for each of eight jobs, which is more than there are cores, and then a serial part.
    static class FanOut
    {
        static void Job() => Work.Steps(Scaled(5000000));
        static void Merge()
        {
            long sum = 1;
            for (int i = 0, end = Scaled(70000000); i < end; i++)
                sum = sum * 31 + (sum >> 7) + i;
            Sink = sum;
        }
        public static void Run()
        {
            var start = new ManualResetEvent(false);
            var threads = Enumerable.Range(0, 8).Select(_ => new Thread(() => { start.WaitOne(); Part(Job); })).ToList();
            threads.ForEach(thread => thread.Start());
            start.Set();
            threads.ForEach(thread => thread.Join());
            Part(Merge);
        }
    }

    // A fresh buffer for each message: the cost is in the allocator itself.
    static class Messages
    {
        static void Buffers()
        {
            for (int i = 0, end = Scaled(400000); i < end; i++)
                Kept = new byte[2000];
        }
        static void Compute() => Work.Steps(Scaled(25000000));
        public static void Run() { Part(Buffers); Part(Compute); }
    }

    // The class library works for ms between two calls, while another thread starts up.
    static class BulkText
    {
        static byte[] bytes;
        static char[] text;
        static void Fill()
        {
            var output = new byte[32 << 20];
            var input = new char[16 << 20];
            for (int i = 0; i < input.Length; i++) {
                input[i] = (char)(i % 6 == 0 ? ' ' : 0x430 + i % 32);
                output[2 * i] = 1;
            }
            bytes = output;
            text = input;
        }
        static void Encode() => Sink += Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, 0);
        static void Configure() => Sink += new Regex("x(y|z)+").Match("xyzzy").Length;
        public static void Run()
        {
            Part(Fill);
            var thread = new Thread(() => Part(Configure));
            thread.Start();
            Part(Encode);
            thread.Join();
        }
    }
}
