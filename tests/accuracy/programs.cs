// Programs of different shapes, for accuracy.py. Each has a few parts, whose true cost is their
// thread's processor time in a second, warm run without the profiler, less the main thread's
// collections. What a program does outside its parts is waiting or collecting, and so costs nothing.
//
// Usage: programs.exe [NAME [PERCENT [truth]]]. Without a name, it lists them.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using System.Xml;
using static Rig;

static class Rig
{
    const int ThreadClock = 3;
    static Dictionary<string, long> truth;
    static int percent = 100;
    public static long Sink;
    public static object Kept;

    [DllImport("libc")]
    static extern int clock_gettime(int clock, long[] time);

    delegate bool CounterVisitor(IntPtr counter, IntPtr user);
    [DllImport("__Internal")]
    static extern void mono_counters_foreach(CounterVisitor visit, IntPtr user);
    [DllImport("__Internal")]
    static extern IntPtr mono_counter_get_name(IntPtr counter);
    [DllImport("__Internal")]
    static extern int mono_counters_sample(IntPtr counter, out long value, int size);

    [ThreadStatic]
    static List<IntPtr> collectionTimes;

    static void FindCollectionTimes()
    {
        collectionTimes = new List<IntPtr>();
        mono_counters_foreach((counter, user) => {
            string name = Marshal.PtrToStringAnsi(mono_counter_get_name(counter));
            if (name == "Minor GC time" || name == "Major GC time")
                collectionTimes.Add(counter);
            return true;
        }, IntPtr.Zero);
    }

    static long Now()
    {
        var time = new long[2];
        clock_gettime(ThreadClock, time);
        long now = time[0] * 1000000000 + time[1];
        for (int i = 0; i < collectionTimes?.Count; i++) {
            mono_counters_sample(collectionTimes[i], out long ticks, sizeof(long));
            now -= ticks * 100;
        }
        return now;
    }

    public static int Scaled(int count) => (int)((long)count * percent / 100);

    public static void Part(Action part)
    {
        if (truth == null) {
            part();
            return;
        }
        long start = Now();
        part();
        long spent = Now() - start;
        lock (truth) {
            truth.TryGetValue(part.Method.Name, out long before);
            truth[part.Method.Name] = before + spent;
        }
    }

    public static bool IsProfiled => truth == null;

    static void Main(string[] args)
    {
        if (args.Length == 0) {
            foreach (Type type in typeof(Rig).Assembly.GetTypes())
                if (type.Namespace == "Programs" && type.GetMethod("Run") != null)
                    Console.WriteLine(type.Name);
            return;
        }
        if (args.Length > 1)
            percent = int.Parse(args[1]);
        MethodInfo method = Type.GetType("Programs." + args[0]).GetMethod("Run");
        var run = (Action)Delegate.CreateDelegate(typeof(Action), method);
        if (args.Length < 3) {
            run();
            return;
        }
        FindCollectionTimes();
        for (int round = 0; round < 2; round++) {
            truth = new Dictionary<string, long>();
            run();
        }
        foreach (var part in truth)
            Console.WriteLine("{0} {1}", part.Key, part.Value);
    }
}

namespace Programs
{
    class Node
    {
        public Node Next;
        public int Value { get; set; }
    }

    static class Work
    {
        // About 2 ns a step.
        public static void Steps(int count)
        {
            long sum = Sink;
            for (int i = 0; i < count; i++)
                sum = sum * 31 + (sum >> 7) + i;
            Sink = sum;
        }
    }

    // Millions of calls that cost nothing, beside one that costs much.
    static class Accessors
    {
        static void Many()
        {
            var node = new Node();
            for (int i = 0, end = Scaled(1500000); i < end; i++) {
                node.Value = i;
                Sink += node.Value;
            }
        }
        static void Heavy() => Work.Steps(Scaled(60000000));
        public static void Run() { Part(Many); Part(Heavy); }
    }

    // The many calls are the real cost here, and must not be taken for probes.
    static class ShortCalls
    {
        static void Many()
        {
            for (int i = 0, end = Scaled(600000); i < end; i++)
                Work.Steps(150);
        }
        static void Once()
        {
            long sum = 1;
            for (int i = 0, end = Scaled(30000000); i < end; i++)
                sum = sum * 31 + (sum >> 7) + i;
            Sink = sum;
        }
        public static void Run() { Part(Many); Part(Once); }
    }

    // Caller and callee both work between any two probes.
    static class NoIdleCalls
    {
        static void Both()
        {
            long sum = 1;
            for (int i = 0, end = Scaled(30000); i < end; i++) {
                for (int j = 0; j < 1000; j++)
                    sum = sum * 31 + (sum >> 7) + j;
                Work.Steps(1000);
            }
            Sink += sum;
        }
        static void Once()
        {
            long sum = 1;
            for (int i = 0, end = Scaled(20000000); i < end; i++)
                sum = sum * 31 + (sum >> 7) + i;
            Sink = sum;
        }
        public static void Run() { Part(Both); Part(Once); }
    }

    static class Recursion
    {
        static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);
        static void Recurse()
        {
            for (int i = 0, end = Scaled(100); i < end; i++)
                Sink += Fibonacci(20);
        }
        static void Loop() => Work.Steps(Scaled(50000000));
        public static void Run() { Part(Recurse); Part(Loop); }
    }

    // The caller's own long loop lies between its first calls of other methods.
    static class LoopThenCall
    {
        static void First() => Sink++;
        static void Second() => Sink += new StringBuilder().Length;
        static void Outer()
        {
            long sum = 1;
            for (int i = 0, end = Scaled(30000000); i < end; i++)
                sum = sum * 31 + (sum >> 7) + i;
            First();
            for (int i = 0, end = Scaled(30000000); i < end; i++)
                sum = sum * 31 + (sum >> 7) + i;
            Second();
            Sink += sum;
        }
        static void Other() => Work.Steps(Scaled(30000000));
        public static void Run() { Part(Outer); Part(Other); }
    }

    static class Allocations
    {
        static void Allocate()
        {
            for (int i = 0, end = Scaled(600000); i < end; i++)
                Kept = new Node();
        }
        static void Compute() => Work.Steps(Scaled(50000000));
        public static void Run() { Part(Allocate); Part(Compute); }
    }

    // One method both allocates and works, and calls nothing that could show a bare probe.
    static class WorkAndAllocate
    {
        static void Mixed()
        {
            long sum = 1;
            for (int i = 0, end = Scaled(150000); i < end; i++) {
                for (int j = 0; j < 600; j++)
                    sum = sum * 31 + (sum >> 7) + j;
                Kept = new byte[8];
            }
            Sink = sum;
        }
        static void Compute() => Work.Steps(Scaled(30000000));
        public static void Run() { Part(Mixed); Part(Compute); }
    }

    // Threads that log at once make each other's probes slower.
    static class BusyThreads
    {
        static void Chatter()
        {
            var node = new Node();
            for (int i = 0, end = Scaled(500000); i < end; i++)
                node.Value = node.Value + i;
        }
        static void Compute() => Work.Steps(Scaled(60000000));
        public static void Run()
        {
            var thread = new Thread(() => Part(Chatter));
            thread.Start();
            Part(Chatter);
            thread.Join();
            Part(Compute);
        }
    }

    static class Exceptions
    {
        static void Fail(int depth)
        {
            if (depth == 0)
                throw new InvalidOperationException();
            try { Fail(depth - 1); } finally { Sink++; }
        }
        static void Throw()
        {
            for (int i = 0, end = Scaled(5000); i < end; i++)
                try { Fail(3); } catch (InvalidOperationException) { }
        }
        static void Compute() => Work.Steps(Scaled(60000000));
        public static void Run() { Part(Throw); Part(Compute); }
    }

    static class FinallyClauses
    {
        static void Guarded()
        {
            for (int i = 0, end = Scaled(2000000); i < end; i++)
                try { Sink += i; } finally { Sink++; }
        }
        static void Compute() => Work.Steps(Scaled(50000000));
        public static void Run() { Part(Guarded); Part(Compute); }
    }

    // Nearly all of the first run is compiling.
    static class ColdStart
    {
        static void Libraries()
        {
            var document = new XmlDocument();
            document.LoadXml("<list><item size='1'/></list>");
            Sink += document.SelectNodes("//item[@size=1]").Cast<XmlNode>().Count();
            Sink += new Regex("x(y|z)+").Match("xyzzy").Length;
        }
        static void Compute() => Work.Steps(Scaled(60000000));
        public static void Run() { Part(Libraries); Part(Compute); }
    }

    static class Collections
    {
        static void Library()
        {
            var counts = new Dictionary<int, int>();
            foreach (int key in Enumerable.Range(0, Scaled(100000)).Where(n => n % 3 != 0))
                counts[key % 1000] = key;
            Sink += counts.Values.OrderBy(n => -n).First();
        }
        static void Compute() => Work.Steps(Scaled(40000000));
        public static void Run() { Part(Library); Part(Compute); }
    }

    // Slow collections, with a heap shot in each, stop a thread that does little.
    static class Pauses
    {
        static void Bystander() => Work.Steps(Scaled(20000000));
        static void Compute()
        {
            long sum = 1;
            for (int i = 0, end = Scaled(50000000); i < end; i++)
                sum = sum * 31 + (sum >> 7) + i;
            Sink = sum;
        }
        public static void Run()
        {
            for (int i = 0, end = Scaled(200000); i < end; i++)
                Kept = new Node { Next = Kept as Node };
            var thread = new Thread(() => Part(Bystander));
            thread.Start();
            for (int i = 0; i < 8; i++)
                GC.Collect();
            thread.Join();
            Part(Compute);
            Kept = null;
        }
    }

    static class Sleeps
    {
        static void Poll()
        {
            for (int i = 0; i < 30; i++) {
                Thread.Sleep(10);
                Work.Steps(Scaled(400000));
            }
        }
        static void Compute() => Work.Steps(Scaled(40000000));
        public static void Run() { Part(Poll); Part(Compute); }
    }

    static class Locks
    {
        static readonly object gate = new object();
        static void Holder() => Work.Steps(Scaled(60000000));
        static void Waiter()
        {
            lock (gate)
                Work.Steps(Scaled(15000000));
        }
        public static void Run()
        {
            var thread = new Thread(() => Part(Waiter));
            lock (gate) {
                thread.Start();
                Part(Holder);
            }
            thread.Join();
        }
    }

    static class Sockets
    {
        static Socket client, server;
        static void Request() => client.Receive(new byte[1]);
        static void Serve() => Work.Steps(Scaled(150000000));
        public static void Run()
        {
            var listener = new TcpListener(IPAddress.Loopback, 0);
            listener.Start();
            client = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            client.Connect(listener.LocalEndpoint);
            server = listener.AcceptSocket();
            var thread = new Thread(() => Part(Request));
            thread.Start();
            Part(Serve);
            Thread.Sleep(200);
            server.Send(new byte[1]);
            thread.Join();
            listener.Stop();
        }
    }

    // The thread pool's threads are mostly idle.
    static class Tasks
    {
        static void Hash() => Work.Steps(Scaled(10000000));
        static void Format() => Work.Steps(Scaled(3000000));
        static async Task Serve()
        {
            for (int i = 0; i < 10; i++) {
                await Task.Delay(20);
                await Task.Run(() => Part(Hash));
                Part(Format);
            }
        }
        public static void Run() => Serve().Wait();
    }

    static class Exit
    {
        static void Compute() => Work.Steps(Scaled(50000000));
        public static void Run()
        {
            Part(Compute);
            if (IsProfiled)
                Environment.Exit(0);
        }
    }
}
