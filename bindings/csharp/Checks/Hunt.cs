using System;
using System.Collections.Generic;
using System.Linq;
using Aggro;
using static Program;

/// <summary>Guns, parts, zones, aid, a lift and messages, in a solo fight.</summary>
sealed class Hunt : IDisposable
{
    readonly Client client;
    readonly List<FightEvent> events = new(4096);
    Controls controls;

    Hunt(byte[] pack, string encounter = "hunt")
    {
        client = Client.Solo(new SoloPlay(pack) { Encounter = encounter, Seed = 1 });
        Run(30);
    }

    public void Dispose() => client.Dispose();

    public static void Solo(byte[] pack)
    {
        Action<Hunt>[] checks =
        {
            it => it.ARayIsAimedAtAPartAndSeversIt(), it => it.AStompIsTelegraphedAndAShieldTakesMostOfIt(),
            it => it.AZoneIsShownAndItsHitsAreMarked(), it => it.AnInputIsSetFieldByFieldAndCarriesItsAim(),
            it => it.AMessageKeepsItsBytesOrSaysThatTheyAreGone(), it => it.FramesMakeNoGarbage(),
            it => it.AFoeIsHostileAndACompanionIsNot(),
        };
        foreach (var check in checks)
        {
            using var hunt = new Hunt(pack);
            check(hunt);
        }
        using var ride = new Hunt(pack, "lift");
        ride.ALiftCarriesThePlayerWithNoGarbage();
        Console.WriteLine($"{checks.Length + 1} checks of the hunt pass");
    }

    // Mono 6.8 declares the indexer of a read-only span in a way that the compiler refuses, hence the arrays.
    Figure Beast => client.ReadEnemies().ToArray()[0];
    Figure Me => client.ReadMe(out var me) ? me : throw new Exception("no player");

    void Run(int frames)
    {
        for (var frame = 0; frame < frames; frame++)
        {
            client.Update(1f / 60);
            if (client.Drive(controls)) controls.Action = MotionId.None;
            while (client.PollEvent(out var next)) events.Add(next);
        }
    }

    void Use(string move, Vec3 point)
    {
        controls.Action = client.FindMove(move);
        Hold(client.AimAt(controls.Action, point, out var aim, out controls.Pitch), "a move could not be aimed");
        controls.Aim = aim;
        Run(30);
    }

    FightEvent Last(EventKind kind) => events.Last(it => it.Kind == kind);

    static bool IsNear(Vec3? a, Vec3 b, float metres) =>
        a is { } at && MathF.Abs(at.X - b.X) < metres && MathF.Abs(at.Y - b.Y) < metres && MathF.Abs(at.Z - b.Z) < metres;

    void AFoeIsHostileAndACompanionIsNot()
    {
        client.Command("{\"type\": \"spawn\", \"kind\": \"hound\", \"at\": [9, 0, 9]}");
        Run(40);
        var hound = client.ReadEnemies().ToArray()[1];
        Hold(Beast.Hostile && !hound.Hostile && !Me.Hostile, "a figure is on the wrong side");
    }

    void ARayIsAimedAtAPartAndSeversIt()
    {
        Hold(Beast is { Solid: true, Radius: 2, Height: 3, Broken: 0 } && !Me.Solid, "the beast's body is garbled");
        var spike = client.ReadParts(Beast.Body).ToArray()[2];
        Hold(client.Name(Names.Parts, spike.Part) == "spike" && spike.Owner == Beast.Body, "the spike is garbled");
        Use("fire", spike.Volume.To);
        var (hit, ray) = (Last(EventKind.Confirmed), Last(EventKind.Fired));
        Hold(hit.Part == spike.Part && !hit.Breaks && IsNear(hit.Point, spike.Volume.To, 0.6f), $"the shot met {hit.Point}");
        Hold(IsNear(ray.Point, spike.Volume.To, 0.6f) && IsNear(ray.Muzzle, new Vec3(0, 1.5f, 10), 0.7f), "the tracer is garbled");
        Hold(client.HitTag(hit.Hit, 1) == "tracer" && client.HitTag(hit.Hit, 2) == null, "the tags are garbled");
        Hold(client.HitDamageType(hit.Hit, 0) == "fire", "the type of damage is garbled");
        Hold(client.Frame.GetMeter(0).Points == 199 && client.Frame.GetMeterMax(0) == 200, "the ammunition is garbled");
        Use("fire", spike.Volume.To);
        Hold(Last(EventKind.Confirmed).Breaks && Last(EventKind.Broke).Text == "spike", "the spike did not break");
        Hold(Beast.Broken == 4 && client.ReadParts().ToArray()[2] is { Broken: true, Severed: true }, "the spike is still there");
    }

    void AStompIsTelegraphedAndAShieldTakesMostOfIt()
    {
        Use("mend", default);
        Hold(Last(EventKind.Aided).Body == client.Frame.Player && Me.Shield == 25, "the shield did not arrive");
        controls.TravelZ = -1;
        Run(30);
        Hold(IsNear(Me.Velocity, new Vec3(0, 0, -5), 0.2f), $"the velocity is {Me.Velocity}");
        Run(70);
        var stomp = client.ReadTelegraphs(Beast.Body).ToArray()[0];
        Hold(stomp is { Parryable: true, Guardable: true, FramesLive: 5, Volume: { Shape: Shape.Arc, Radius: 5 } }, "the stomp is garbled");
        Hold(stomp.FramesUntil == 60 - Beast.MotionFrame && client.ReadTelegraphs(Me.Body).IsEmpty, "the stomp is mistimed");
        Run(70);
        Hold(Last(EventKind.Confirmed) is { Value: 5, Shielded: 25 } hit && hit.Hit == stomp.Hit, "the shield took nothing");
        Hold(client.Stats.Handoffs == 1 && client.Stats.Desyncs == 0, "the counts are garbled");
    }

    void AZoneIsShownAndItsHitsAreMarked()
    {
        Use("kindle", new Vec3(1, 0, 2));
        var zone = client.ReadZones().ToArray()[0];
        Hold(client.Name(Names.Zones, zone.Kind) == "embers" && zone is { Radius: 3, Hostile: false, EndsIn: > 60 }, "the zone is garbled");
        Hold(IsNear(zone.Centre, new Vec3(1, 0, 2), 0.5f), $"the zone is at {zone.Centre}");
        Run(30);
        Hold(Last(EventKind.Confirmed).ByZone, "the zone's hit is not marked");
    }

    void ALiftCarriesThePlayerWithNoGarbage()
    {
        var driver = new Aggro.Hosting.PlatformDriver("lift");
        Action ride = () =>
        {
            Run(45);
            Hold(driver.Drawn(client) != null && driver.AtNextTick(client) != null, "the lift was not found");
        };
        ride();
        Hold(Garbage(ride) == 0, "the ride made garbage");
        var lift = client.ReadPlatforms().ToArray()[0];
        Hold(lift is { Width: 4, Length: 3, Position: { Y: > 4 and < 6 } } && IsNear(Me.Position, lift.Position, 0.03f), $"the lift is at {lift.Position}");
        Hold(client.Name(Names.Platforms, Me.Platform) == "lift" && IsNear(Me.Carry, new Vec3(0, 5f / 60, 0), 1f / 256), $"the carry is {Me.Carry}");
    }

    void AnInputIsSetFieldByFieldAndCarriesItsAim()
    {
        // A program for the first release could leave out `new`, so this must compile.
        TickInput input;
        input.Position = Me.Position;
        input.Facing = 0;
        input.Action = MotionId.None;
        (input.Aim, input.Pitch) = (1, 0.5f);
        client.Update(0.1f);
        Hold(client.Submit(input, out var me), "no tick was due");
        Hold(MathF.Abs(me.Aim - 1) < 0.05f && MathF.Abs(me.Pitch - 0.5f) < 0.05f, $"aim {me.Aim}, pitch {me.Pitch}");
    }

    void AMessageKeepsItsBytesOrSaysThatTheyAreGone()
    {
        var most = Enumerable.Range(0, Client.MaxMessageBytes).Select(at => (byte)at).ToArray();
        Hold(client.TrySend(Recipient.Everyone, most, out _), "a message was refused");
        Run(10);
        var first = Last(EventKind.Message);
        Hold(first.Data.SequenceEqual(most) && first.Body == Me.Body && !first.IsPrivate, "the message is garbled");
        client.TrySend(Me.Body, "Zoë\0騎士", out _);
        client.TrySend(new Body(Role.Player, 99), "", out var lost);
        Run(10);
        Hold(Last(EventKind.Message) is { IsPrivate: true } second && second.DataAsText() == "Zoë\0騎士", "the text is garbled");
        Throws<InvalidOperationException>(() => first.DataAsText());
        Hold(Last(EventKind.Undelivered) is { Failure: SendFailure.NotFound } bounce && bounce.Message == lost, "no failure was told");

        foreach (var text in new[] { new string('a', 1025), new string('騎', 342), new string('騎', 100_000) })
        {
            Hold(Throws<AggroException>(() => client.TrySend(Recipient.Backend, text, out _)).Message.Contains("1024"), "no limit is named");
        }
        Throws<AggroException>(() => client.TrySend(default, "to nobody", out _));
        Throws<ArgumentException>(() => client.TrySend(Beast.Body, "to an enemy", out _));
        var sent = Enumerable.Range(0, 100).Count(_ => client.TrySend(Recipient.Backend, most, out var _));
        Hold(sent is > 10 and <= 16 && client.Frame.PendingMessages == sent, $"{sent} KiB went at once");
    }

    void FramesMakeNoGarbage()
    {
        var (seen, bytes, beast) = (0, 0L, Beast.Body);
        // The runtime allocates as it first compiles each path, so the second round is measured.
        for (var round = 0; round < 2; round++)
        {
            events.Clear();
            bytes = Garbage(() =>
            {
                Use("kindle", default);
                Use("fire", new Vec3(0, 6.5f, 0));
                Use("mend", default);
                for (var message = 0; message < 200; message++) client.TrySend(Recipient.Everyone, "ping", out _);
                Run(30);
                seen = client.ReadZones().Length * client.ReadParts(beast).Length * (int)client.Stats.Handoffs;
                foreach (var next in events) seen += client.HitTag(next.Hit, 0)?.Length ?? 0;
                seen += events[events.Count - 1].Data.Length;
            });
        }
        var kinds = new[] { EventKind.Fired, EventKind.Broke, EventKind.Aided, EventKind.Message };
        Hold(seen > 0 && kinds.All(kind => events.Any(it => it.Kind == kind)), "the fight was too quiet to tell");
        Hold(bytes == 0, $"the hunt made {bytes} bytes of garbage");
    }
}
