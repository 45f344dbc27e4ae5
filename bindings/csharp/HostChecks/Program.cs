// The logic beneath the engine components, with a recorder in place of the engine, in real solo fights.
// `.ci/dotnet` runs it on .NET and on Mono, with the default pack and bindings/tests/hunt.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using Aggro;
using Aggro.Hosting;

static partial class Program
{
    const float Frame = 1f / 60;
    static byte[] pack = Array.Empty<byte>(), huntPack = pack;

    static void Main(string[] args)
    {
        (pack, huntPack) = (File.ReadAllBytes(args[0]), File.ReadAllBytes(args[1]));
        Action[] checks =
        {
            TheSceneHoldsExactlyWhatIsShown, ClipsFollowMotionsAndAMissingOneFallsBack,
            VelocityIsGivenAlongTheBodysOwnAxes, ACharacterStartsAtTheEntranceAndIsStoppedByItsOwnWall,
            ACharacterThatGoesTooFastIsPutBack, APressWaitsBrieflyForThePlayerToBeFree,
            AHandlerMayReplaceTheClient, AnEndingIsToldOnce, HostedFramesMakeNoGarbage,
            AShotAtAPointBreaksThePartThereAndTheModelIsToldOnce, AChargeLastsWhileItsButtonIsHeld,
            AZoneHasAnObjectWhileItLasts, ASolidBodyStopsACharacterWithNoCorrection, AFlierPlaysItsOwnLocomotion,
            ALiftIsUnderItsRiderAtEveryTickAndInEveryFrame,
        };
        foreach (var check in checks) check();
        Console.WriteLine($"{checks.Length} checks of the components' logic pass");
    }

    static Client Open(string encounter) =>
        Client.Solo(new SoloPlay(encounter is "hunt" or "lift" ? huntPack : pack) { Encounter = encounter, Seed = 1 });

    /// <summary>A loop in which play has started, and the submitter lives the ticks.</summary>
    static FrameLoop Play(string encounter, Submitter submitter, ICharacter? character = null)
    {
        var loop = new FrameLoop();
        loop.Ticking += client => submitter.Tick(client, character);
        loop.Start(Open(encounter));
        Run(loop, 10);
        return loop;
    }

    static void Run(FrameLoop loop, int frames)
    {
        for (var frame = 0; frame < frames; frame++) loop.Run(Frame);
    }

    static Figure Me(FrameLoop loop) => loop.Client!.ReadMe(out var me) ? me : throw new Exception("no player");

    static void TheSceneHoldsExactlyWhatIsShown()
    {
        using var loop = Play("horde", new Submitter());
        var scene = new Scene { Undrawn = "duelist" };
        var spawner = new Spawner<View>(scene);
        loop.Drawing += spawner.Draw;
        loop.Stopped += spawner.Clear;
        for (var frame = 0; frame < 600; frame++)
        {
            loop.Run(Frame);
            var client = loop.Client!;
            var enemies = client.ReadEnemies().ToArray().Where(it => client.KindName(it) != "duelist").ToList();
            Hold(scene.Live.Count == enemies.Count + client.ReadShots().Length, "an object is missing or left over");
            foreach (var enemy in enemies)
            {
                var view = spawner.Find(enemy.Body)!;
                Hold(view.Name == client.KindName(enemy) && view.Position.Equals(enemy.Position), "an object is not its figure");
            }
        }
        Hold(scene.Despawned > 0, "no projectile came and went");
        Hold(scene.Refused > 0 && scene.Refused < 40, $"a kind with no object was asked for {scene.Refused} times");
        loop.Stop();
        Hold(scene.Live.Count == 0, "objects outlived their client");
    }

    static void ClipsFollowMotionsAndAMissingOneFallsBack()
    {
        var submitter = new Submitter();
        using var loop = Play("warden", submitter);
        var animator = new Animator { Missing = "knight-parry" };
        var driver = new AnimatorDriver(animator);
        loop.Drawing += client => driver.Draw(client, Me(loop));
        // The second strike cancels the first, so only its start tells them apart.
        foreach (var (move, frames) in new[] { ("strike", 24), ("strike", 10) })
        {
            submitter.Press(move);
            Run(loop, frames);
            Hold(animator.Progress > 0 && animator.Progress == Me(loop).MotionProgress, "the clip is not at its motion's time");
        }
        Run(loop, 14);
        submitter.Press("parry");
        Run(loop, 60);
        var calls = string.Join(" ", animator.Calls!);
        Hold(calls == "knight-strike knight-strike knight-parry locomotion", calls);
    }

    static void VelocityIsGivenAlongTheBodysOwnAxes()
    {
        // Facing +x, travel along -z is to the right.
        foreach (var (x, z, right, forward) in new[] { (0f, -0.5f, 2.75f, 0f), (-0.5f, 0f, 0f, -2.75f) })
        {
            using var loop = Play("sparring", new Submitter { TravelX = x, TravelZ = z, Face = MathF.PI / 2 });
            var animator = new Animator();
            Run(loop, 15);
            new AnimatorDriver(animator).Draw(loop.Client!, Me(loop));
            var isNear = MathF.Abs(animator.Velocity.X - right) < 0.2f && MathF.Abs(animator.Velocity.Z - forward) < 0.2f;
            Hold(isNear && animator.Aim == 0, $"velocity {animator.Velocity}, aim {animator.Aim}");
        }
    }

    static void ACharacterStartsAtTheEntranceAndIsStoppedByItsOwnWall()
    {
        var (submitter, character) = (new Submitter(), new Character { WallX = 2 });
        using var loop = Play("sparring", submitter, character);
        Hold(MathF.Abs(character.Feet.Z + 16) < 0.01f, $"the character is at {character.Feet}");
        submitter.TravelX = 1;
        Run(loop, 12);
        Hold(MathF.Abs(character.Feet.X - 1.1f) < 0.15f, $"0.2 s at 5.5 m/s led to {character.Feet}");
        Run(loop, 20);
        Hold(MathF.Abs(Me(loop).Position.X - 2) < 0.02f, $"the player is at {Me(loop).Position}");
        Hold(character.Teleports == 1, "an honest character was corrected");
    }

    static void ACharacterThatGoesTooFastIsPutBack()
    {
        var character = new Character { Haste = 5 };
        using var loop = Play("sparring", new Submitter { TravelX = 1 }, character);
        Run(loop, 20);
        Hold(character.Teleports > 1 && character.Feet.X < 6, $"the character reached {character.Feet}");
    }

    static void APressWaitsBrieflyForThePlayerToBeFree()
    {
        // A strike can be cancelled from its frame 22.
        foreach (var (after, begins) in new[] { (2, false), (14, true) })
        {
            var submitter = new Submitter();
            using var loop = Play("warden", submitter);
            submitter.Press("strike");
            Run(loop, after);
            submitter.Press("dodge");
            Run(loop, 40 - after);
            Hold(loop.Client!.Name(Me(loop).Motion) == "knight-dodge" == begins, $"a press at frame {after}");
            submitter.Press("fly");
            try
            {
                Run(loop, 2);
                Hold(false, "an unknown move was passed over");
            }
            catch (ArgumentException fault)
            {
                Hold(fault.Message.Contains("fly"), fault.Message);
            }
            Run(loop, 2);
        }
    }

    static void AHandlerMayReplaceTheClient()
    {
        var character = new Character();
        using var loop = Play("sparring", new Submitter(), character);
        var (first, stops, states) = (loop.Client!, 0, new List<State>());
        loop.Stopped += () => stops++;
        loop.StateChanged += states.Add;
        loop.Drawing += client => { if (client == first) loop.Start(Open("warden")); };
        loop.Drawing += client => client.ReadEnemies();
        Run(loop, 10);
        Hold(stops == 1 && states.Last() == State.Playing, "the new client did not play");
        Hold(MathF.Abs(character.Feet.Z + 15) < 0.01f, $"the character stayed at {character.Feet}");
        try
        {
            first.Update(0);
            Hold(false, "the first client is still open");
        }
        catch (ObjectDisposedException) { }
    }

    static void AnEndingIsToldOnce()
    {
        using var silent = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        silent.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        using var loop = new FrameLoop();
        var told = new List<object>();
        loop.StateChanged += state => told.Add(state);
        loop.WaitingChanged += waiting => told.Add(waiting);
        loop.Ended += ending => told.Add(ending.Status);
        loop.Start(Client.Connect(new Join($"{silent.LocalEndPoint}") { ConnectFor = TimeSpan.FromSeconds(1) }));
        Run(loop, 1);
        for (var look = 0; look < 3000 && loop.State != State.Ended; look++)
        {
            Thread.Sleep(10);
            Run(loop, 1);
        }
        Run(loop, 10);
        Hold(string.Join(" ", told) == "Start Connecting Nothing Ended Unreachable", string.Join(" ", told));
    }

    static void HostedFramesMakeNoGarbage()
    {
        var submitter = new Submitter { TravelZ = 0.1f };
        using var loop = Play("horde", submitter, new Character());
        var (spawner, driver) = (new Spawner<View>(new Scene { Only = new View() }), new AnimatorDriver(new Animator { Calls = null }));
        loop.Drawing += spawner.Draw;
        loop.Drawing += client => driver.Draw(client, Me(loop));
        long bytes = 0;
        // The runtime allocates as it first compiles each path, so the second round is measured.
        for (var round = 0; round < 2; round++)
        {
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var press = 0; press < 10; press++)
            {
                submitter.Press("strike");
                Run(loop, 60);
            }
            bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Hold(bytes == 0, $"frames made {bytes} bytes of garbage");
    }

    public static void Hold(bool isTrue, string fault)
    {
        if (!isTrue) throw new Exception(fault);
    }
}
