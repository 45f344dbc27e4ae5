using System;
using System.Collections.Generic;
using System.Threading;
using Aggro;
using Aggro.Hosting;
using static Program;

/// <summary>Two players and a spectator, on a server.</summary>
static class Company
{
    public static void Online(string server, string certificate)
    {
        var (loops, heard) = (new List<FrameLoop>(), new List<string>());
        var bobsMove = "";
        FrameLoop Enter(string name, bool watches = false)
        {
            var loop = new FrameLoop();
            loop.Start(Client.Connect(new Join(server) { Certificate = certificate, Room = "company", Name = name, Spectator = watches }));
            loop.Ticking += client => client.Drive(new Controls { Action = name == "bob" ? client.FindMove(bobsMove) : default });
            loop.Ended += ending => throw ending;
            loop.Happened += next => { if (next.Kind == EventKind.Message) heard.Add($"{name}:{next.DataAsText()}"); };
            loops.Add(loop);
            Until(() => watches ? loop.Client!.ReadPlayers().Length == 2 : loop.Client!.Frame.Live, $"{name} to enter");
            return loop;
        }
        void Until(Func<bool> holds, string what)
        {
            for (var frame = 0; !holds(); frame++)
            {
                Hold(frame < 60 * 30, $"gave up waiting for {what}");
                foreach (var loop in loops) loop.Run(1f / 60);
                Thread.Sleep(16);
            }
        }

        using FrameLoop ada = Enter("ada"), bob = Enter("bob"), eve = Enter("eve", watches: true);
        var (watcher, bobsBody) = (eve.Client!, bob.Client!.Frame.Player);
        Hold(watcher.Frame is { Spectator: true, Due: 0, Player: { Role: Role.Nobody } } && !watcher.ReadMe(out _), "the spectator plays");
        watcher.Watch(new Vec3(1, 0, 1));
        watcher.WatchParty();
        watcher.Watch(bobsBody);
        Until(() => watcher.ReadEnemies().Length == 1, "the spectator to see the beast");
        Hold(Throws<AggroException>(() => watcher.TrySend(Recipient.Everyone, "boo", out _)).Status == Status.BadRequest, "a spectator spoke");

        Hold(ada.Client!.TrySend(bobsBody, "psst", out _) && ada.Client.TrySend(Recipient.Everyone, "hello", out _), "a message was refused");
        Until(() => heard.Count >= 4, "the messages");
        heard.Sort(StringComparer.Ordinal);
        Hold(string.Join(" ", heard) == "ada:hello bob:hello bob:psst eve:hello", string.Join(" ", heard));

        var scene = new Scene();
        var spawner = new Spawner<string>(scene);
        eve.Drawing += spawner.Draw;
        Until(() => spawner.Find(bobsBody) == "hunter", "bob to be drawn");
        bobsMove = "swap";
        Until(() => spawner.Find(bobsBody) == "monk", "bob to change class");
        Hold(scene.Despawned == 1, $"a change of class removed {scene.Despawned} objects");
        Console.WriteLine("messages and a spectator pass");
    }

    /// <summary>A scene whose objects are their names.</summary>
    sealed class Scene : IScene<string>
    {
        public int Despawned;

        public string? Spawn(string kind, in Figure figure) => kind;
        public string? Spawn(string projectile, in Shot shot) => null;
        public string? Spawn(string kind, in Zone zone) => null;
        public void Show(string view, Client client, in Figure figure) { }
        public void Show(string view, in Shot shot) { }
        public void Show(string view, in Zone zone) { }
        public void Despawn(string view) => Despawned++;
    }
}
