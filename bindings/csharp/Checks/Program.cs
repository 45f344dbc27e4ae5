// What the package promises, checked against the native library. `.ci/bindings` runs it.
//
//   Checks --layout
//   Checks [--hunt] --solo PACK
//   Checks [--hunt] HOST:PORT CERT.pem
//
// The pack is the default one, or with --hunt, bindings/tests/hunt.

using System;
using System.IO;
using System.Threading;
using Aggro;

static class Program
{
    static void Main(string[] args)
    {
        if (args[0] == "--layout")
        {
            Layout.Print();
        }
        else if (args[0] == "--hunt")
        {
            if (args[1] == "--solo") Hunt.Solo(File.ReadAllBytes(args[2]));
            else Company.Online(args[1], File.ReadAllText(args[2]));
        }
        else if (args[0] == "--solo")
        {
            var pack = File.ReadAllBytes(args[1]);
            FailuresAreExceptionsInWords(pack);
            ListsGrowAndTextSurvives(pack);
            SoloFramesMakeNoGarbage(pack);
            ASavedFightGoesOn(pack);
        }
        else
        {
            var certificate = File.ReadAllText(args[1]);
            Join As(string name) => new(args[0]) { Certificate = certificate, Room = "checks", Name = name };
            OnlineFramesMakeNoGarbageEvenAcrossAReconnection(As("ada"), As("bob"));
        }
    }

    static void FailuresAreExceptionsInWords(byte[] pack)
    {
        var refusal = Throws<AggroException>(() => Client.Solo(new SoloPlay(pack) { Encounter = "nowhere" }));
        Hold(refusal.Status == Status.BadRequest && refusal.Message.Contains("nowhere"), refusal.Message);
        Throws<ArgumentException>(() => Client.Solo(new SoloPlay(pack) { Name = "a\0b" }));
        Throws<ArgumentException>(() => Client.Connect(new Join("") { Secret = new byte[3] }));
        var client = Client.Solo(new SoloPlay(pack));
        Hold(Throws<AggroException>(() => client.Update(float.NaN)).Status == Status.BadArgument, "NaN");
        client.Dispose();
        client.Dispose();
        Throws<ObjectDisposedException>(() => client.Update(0));
    }

    static void ListsGrowAndTextSurvives(byte[] pack)
    {
        using var client = Client.Solo(new SoloPlay(pack) { Name = "Zoë-騎士", Encounter = "horde", Seed = 1 });
        var game = new Game(client);
        for (var batch = 0; batch < 6; batch++)
        {
            var spawned = client.Command(@"{""type"": ""spawn"", ""kind"": ""grunt"", ""at"": [0, 0, 0], ""count"": 32}");
            Hold(spawned.Length == 32, "a spawn gives its enemies");
            game.Frame();
        }
        for (var frame = 0; frame < 600 && client.ReadEnemies().Length <= 256; frame++) game.Frame();
        Hold(client.ReadEnemies().Length > 256, $"only {client.ReadEnemies().Length} enemies are shown");
        Hold(game.Joined == "Zoë-騎士", $"the name came back as {game.Joined}");
    }

    static void SoloFramesMakeNoGarbage(byte[] pack)
    {
        using var client = Client.Solo(new SoloPlay(pack) { Encounter = "horde", Seed = 1 });
        var game = new Game(client);
        Hold(Garbage(() => GC.KeepAlive(new object())) > 0, "garbage is not being counted");
        for (var frame = 0; frame < 60; frame++) game.Frame();
        var bytes = Garbage(() => { for (var frame = 0; frame < 1200; frame++) game.Frame(); });
        Hold(game.Shots > 0 && game.Hitboxes > 0 && game.Telegraphs > 0 && game.Contacts > 0, "the fight was too quiet to tell");
        Hold(bytes == 0, $"solo frames made {bytes} bytes of garbage");
        Console.WriteLine("no garbage in 1200 solo frames");
    }

    static void ASavedFightGoesOn(byte[] pack)
    {
        using var client = Client.Solo(new SoloPlay(pack) { Name = "Zoë", Encounter = "warden", Seed = 1 });
        var game = new Game(client);
        for (var frame = 0; frame < 30; frame++) game.Frame();
        client.Command(@"{""type"": ""damage"", ""enemy"": 0, ""amount"": 100}");
        var (save, health) = (client.Save(), client.ReadEnemies().ToArray()[0].Health - 100);
        using var loaded = Client.Load(pack, save);
        game = new Game(loaded);
        for (var frame = 0; frame < 30; frame++) game.Frame();
        Hold(loaded.ReadEnemies().ToArray()[0].Health == health && game.Joined == "Zoë", "the fight was not kept");
        Hold(loaded.LoadNotes.Count == 0, "an unchanged pack gave notes");
        save[40] ^= 1;
        foreach (var damaged in new[] { save, Array.Empty<byte>() })
        {
            var refusal = Throws<AggroException>(() => Client.Load(pack, damaged));
            Hold(refusal.Status == Status.Save && refusal.Message.Contains("damaged"), refusal.Message);
        }
        Console.WriteLine("a saved fight goes on");
    }

    static void OnlineFramesMakeNoGarbageEvenAcrossAReconnection(Join first, Join second)
    {
        using Client client = Client.Connect(first), other = Client.Connect(second);
        var (game, friend) = (new Game(client), new Game(other));
        var frames = 0;
        void Play()
        {
            Hold(frames++ < 60 * 90, "online play got nowhere");
            game.Frame();
            friend.Frame();
            Thread.Sleep(16);
        }
        while (game.Ticks < 60 || friend.Ticks < 60 || game.Joins < 2 || friend.Joins < 2) Play();
        client.ReadMe(out var before);
        Hold(Throws<AggroException>(() => client.Save()).Status == Status.Unsupported, "online play was saved");
        void Reconnect(int ticks)
        {
            var goal = game.Ticks + ticks;
            client.Reconnect();
            Hold(client.Frame.State == State.Reconnecting, "it did not drop its connection");
            while (game.Ticks < goal || !client.Frame.Live || client.ReadPlayers().Length != 1) Play();
        }
        // The runtime allocates as it first compiles each path, so the second time is measured.
        Reconnect(60);
        var bytes = Garbage(() => Reconnect(240));
        Hold(client.ReadMe(out var after) && after.Body == before.Body, "it came back as someone else");
        Hold(bytes == 0, $"online frames made {bytes} bytes of garbage");
        Console.WriteLine("no garbage online, across a reconnection");
    }

    public static long Garbage(Action work)
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        work();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    public static T Throws<T>(Action work) where T : Exception
    {
        try { work(); } catch (T thrown) { return thrown; }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    public static void Hold(bool isTrue, string fault)
    {
        if (!isTrue) throw new Exception(fault);
    }
}
