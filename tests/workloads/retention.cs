// Keeps objects in several ways at once, over 8 rounds. Each way has a type of its own.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

class Payload { readonly byte[] data = new byte[1000]; }
class Cached : Payload { }   // at most 250, from the third round on
class Burst : Payload { }    // 100 more in every third round
class Peer : Payload { }     // 50 more in each round, behind GC handles
class Attached : Payload { } // 50 more in each round, in a weak table
class Widget { }

static class Cache { public static readonly Queue<Cached> Items = new Queue<Cached>(300); }
static class Registry { public static readonly List<Widget> Open = new List<Widget>(400); }

static class Retention
{
    static readonly List<Burst> bursts = new List<Burst>(300);
    static readonly ConditionalWeakTable<Widget, Attached> table =
        new ConditionalWeakTable<Widget, Attached>();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void BindAndFree(Peer peer) { GCHandle.Alloc(peer).Free(); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void BindAndForget(Peer peer) { GCHandle.Alloc(peer); }

    static void Work(int round)
    {
        for (int i = 0; i < 100; i++) {
            Cache.Items.Enqueue(new Cached());
            if (Cache.Items.Count > 250)
                Cache.Items.Dequeue();
            if (round % 3 == 2)
                bursts.Add(new Burst());
        }
        for (int i = 0; i < 50; i++) {
            var peer = new Peer();
            BindAndFree(peer);
            BindAndForget(peer);
            var widget = new Widget();
            Registry.Open.Add(widget);
            table.Add(widget, new Attached());
        }
    }

    static void Main()
    {
        for (int round = 0; round < 8; round++) {
            Work(round);
            GC.Collect();
            Thread.Sleep(100);
        }
    }
}
