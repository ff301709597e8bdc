// Programs for the tests of record. The first argument chooses one.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using System.Threading;

class Parcel { }
class Crumb { }
class Session { public byte[] Data = new byte[1000]; }

static class Recorded {
    public static object Sink;

    [DllImport("libc")] static extern int system(string command);
    [DllImport("libc")] static extern int getpid();

    static void Ready() {
        Console.WriteLine(getpid());
        Console.Error.WriteLine("ready");
    }

    static void Spin(int milliseconds) {
        var watch = Stopwatch.StartNew();
        for (long sum = 0; watch.ElapsedMilliseconds < milliseconds; Sink = sum)
            for (int i = 0; i < 100000; i++) sum += i ^ sum;
    }

    static void Spawn(string arguments) {
        Process.Start(new ProcessStartInfo("mono", arguments) { UseShellExecute = false }).WaitForExit();
    }

    // Keeps 1 kB for each round in a local, and never asks for a collection.
    static void Leak(int rounds, int garbage, int pause) {
        var sessions = new List<Session>();
        for (int i = 0; i < rounds; i++) {
            sessions.Add(new Session());
            for (int j = 0; j < garbage; j++) Sink = new byte[2000];
            if (i % 100 == 0) Thread.Sleep(pause);
        }
        GC.KeepAlive(sessions);
    }

    static void Main(string[] args) {
        switch (args[0]) {
        case "listen": // on a socket of its own, which is bound to every interface but accepts nothing
            var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            socket.Bind(new IPEndPoint(IPAddress.Any, 0));
            Ready();
            Console.WriteLine(((IPEndPoint)socket.LocalEndPoint).Address);
            Console.ReadLine();
            break;
        case "surroundings": // its environment, and what a native child inherits
            foreach (DictionaryEntry entry in Environment.GetEnvironmentVariables())
                Console.WriteLine(entry.Key + "=" + entry.Value);
            system("env; readlink /proc/$$/fd/* | grep -v ^pipe:");
            break;
        case "spin": // until a line comes, and then crashes
            new Thread(() => { Console.ReadLine(); Marshal.WriteInt32(IntPtr.Zero, 0); }).Start();
            Ready();
            Spin(int.MaxValue);
            break;
        case "finally":
            var list = new List<int> { 1 };
            for (int i = 0; i < 10000; i++)
                foreach (int each in list) Sink = list;
            GC.Collect();
            Spin(300);
            break;
        case "parent":
            for (int i = 0; i < 1000; i++) Sink = new Parcel();
            Environment.CurrentDirectory = "/";
            for (int i = 0; i < 2; i++) Spawn(typeof(Recorded).Assembly.Location + " child");
            break;
        case "child":
            for (int i = 0; i < 777; i++) Sink = new Crumb();
            break;
        case "leak":
            Leak(int.Parse(args[1]), int.Parse(args[2]), int.Parse(args[3]));
            break;
        case "late": // leaks 8 MB into a local in the last sixth of its run
            Thread.Sleep(6000);
            GC.Collect();
            Leak(8000, 1, 15);
            break;
        case "churn": // ends in the middle of allocating
            for (var watch = Stopwatch.StartNew(); watch.ElapsedMilliseconds < 100;) Sink = new byte[2000];
            break;
        }
    }
}
