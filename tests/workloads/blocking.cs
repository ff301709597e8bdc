// Each thread blocks in another way for as long as Main sleeps. None of them works.
using System;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

static class Blocking
{
    static readonly object held = new object();
    static readonly Mutex mutex = new Mutex(true);
    static readonly ReaderWriterLockSlim shared = new ReaderWriterLockSlim();
    static readonly TcpListener listener = new TcpListener(IPAddress.Loopback, 0);
    static readonly TcpClient client = new TcpClient();
    static Socket server;
    static Process cat;
    static Thread main;

    static void InLock() { lock (held) { } }
    static void InMutex() { mutex.WaitOne(); }
    static void InReaderLock() { shared.EnterReadLock(); }
    static void InSemaphore() { new SemaphoreSlim(0).Wait(); }
    static void InTask() { Task.Delay(-1).Wait(); }
    static void InJoin() { main.Join(); }
    static void InAccept() { listener.AcceptSocket(); }
    static void InReceive() { server.Receive(new byte[1]); }
    static void InSend() { for (var block = new byte[1 << 20]; ;) server.Send(block); }
    static void InPoll() { server.Poll(-1, SelectMode.SelectRead); }
    static void InRead() { cat.StandardOutput.ReadLine(); }
    static void InProcess() { cat.WaitForExit(); }

    static void Main()
    {
        main = Thread.CurrentThread;
        listener.Start();
        client.Connect((IPEndPoint)listener.LocalEndpoint);
        server = listener.AcceptSocket();
        cat = Process.Start(new ProcessStartInfo("cat") {
            UseShellExecute = false, RedirectStandardInput = true, RedirectStandardOutput = true });
        Monitor.Enter(held);
        shared.EnterWriteLock();
        Task.Run(() => { }).Wait();
        foreach (var way in new ThreadStart[] { InLock, InMutex, InReaderLock, InSemaphore, InTask,
                     InJoin, InAccept, InReceive, InSend, InPoll, InRead, InProcess })
            new Thread(way) { IsBackground = true }.Start();
        Thread.Sleep(1500);
        Environment.Exit(0);
    }
}
