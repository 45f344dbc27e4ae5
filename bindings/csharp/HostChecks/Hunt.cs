// The components' logic for aim, parts, zones, solid bodies, flight and lifts.

using System;
using System.Collections.Generic;
using System.Linq;
using Aggro;
using Aggro.Hosting;

static partial class Program
{
    static Figure Beast(FrameLoop loop) => loop.Client!.ReadEnemies().ToArray()[0];

    static FrameLoop Hunt(Submitter submitter, ICharacter? character = null)
    {
        var loop = Play("hunt", submitter, character);
        Run(loop, 20);
        return loop;
    }

    static void AShotAtAPointBreaksThePartThereAndTheModelIsToldOnce()
    {
        var (submitter, model, animator) = (new Submitter { Face = MathF.PI }, new Model(), new Animator());
        using var loop = Hunt(submitter);
        var driver = new PartDriver(model);
        loop.Drawing += client => driver.Draw(client, Beast(loop));
        foreach (var part in new[] { 2, 2, 1 })
        {
            submitter.AimPoint = loop.Client!.ReadParts(Beast(loop).Body).ToArray()[part].Volume.To;
            submitter.Press("fire");
            Run(loop, 30);
        }
        var calls = string.Join(" ", model.Calls);
        Hold(calls == "body horn spike spike-severed! horn-broken!", calls);

        var late = new Model();
        new PartDriver(late).Draw(loop.Client!, Beast(loop));
        Hold(string.Join(" ", late.Calls) == "body horn-broken spike-severed", string.Join(" ", late.Calls));

        // Facing -z, +x is to the left.
        submitter.AimPoint = new Vec3(10, 15, 0);
        Run(loop, 5);
        new AnimatorDriver(animator).Draw(loop.Client!, Me(loop));
        var isNear = MathF.Abs(animator.Aim + MathF.PI / 4) < 0.05f && MathF.Abs(animator.Pitch - MathF.PI / 4) < 0.05f;
        Hold(isNear, $"aim {animator.Aim}, pitch {animator.Pitch}");
    }

    static void AChargeLastsWhileItsButtonIsHeld()
    {
        var (submitter, damages) = (new Submitter { AimPoint = new Vec3(0, 1, 0) }, new List<int>());
        using var loop = Hunt(submitter, new Character());
        loop.Happened += next => { if (next.Kind == EventKind.Confirmed) damages.Add(next.Value); };
        foreach (var frames in new[] { 10, 50 })
        {
            submitter.Press("draw");
            submitter.Holding = true;
            Run(loop, frames);
            submitter.Holding = false;
            Run(loop, 40);
        }
        Hold(string.Join(" ", damages) == "2 20", string.Join(" ", damages));
    }

    static void AZoneHasAnObjectWhileItLasts()
    {
        var (submitter, scene) = (new Submitter { AimPoint = new Vec3(4, 0, 5) }, new Scene());
        using var loop = Hunt(submitter);
        loop.Drawing += new Spawner<View>(scene).Draw;
        submitter.Press("kindle");
        Run(loop, 60);
        var embers = scene.Live.Single(it => it.Name == "embers").Position;
        Hold(MathF.Abs(embers.X - 4) < 0.5f && MathF.Abs(embers.Z - 5) < 0.5f, $"the zone is at {embers}");
        Run(loop, 120);
        Hold(scene.Live.Count == 1 && scene.Despawned == 1, "the zone's object was not kept until its end, and removed");
    }

    static void ASolidBodyStopsACharacterWithNoCorrection()
    {
        var character = new Character();
        using var loop = Hunt(new Submitter { TravelZ = -1 }, character);
        Run(loop, 90);
        var distance = MathF.Sqrt(character.Feet.X * character.Feet.X + character.Feet.Z * character.Feet.Z);
        var touching = Beast(loop).Radius + Me(loop).Radius;
        Hold(Beast(loop).Solid && MathF.Abs(distance - touching) < 0.1f, $"the character is at {character.Feet}");
        Hold(character.Teleports == 1, "the character was corrected");
        var clear = loop.Client!.OutsideSolids(new Vec3(character.Feet.X, 0, character.Feet.Z - 0.08f));
        Hold(MathF.Abs(clear.Z - character.Feet.Z) < 0.02f, $"a step into the beast ends at {clear}");
    }

    static void ALiftIsUnderItsRiderAtEveryTickAndInEveryFrame()
    {
        var (character, lift, carried) = (new Character(), new PlatformDriver("lift"), 0f);
        using var loop = Play("lift", new Submitter(), character);
        var client = loop.Client!;
        character.Stepped = tick =>
        {
            carried += tick.Carry.Y;
            Hold(MathF.Abs(lift.AtNextTick(client)!.Value.Y - character.Feet.Y) < 0.03f, "the collider is not under the character");
        };
        while (client.Frame.Tick < 200)
        {
            loop.Run(0.07f);
            Hold(MathF.Abs(lift.Drawn(client)!.Value.Y - Me(loop).Position.Y) < 0.03f, "the lift is not drawn under its rider");
        }
        Hold(MathF.Abs(carried - 10) < 0.03f && character.Teleports == 1, $"carried {carried} m, and placed {character.Teleports} times");
        Hold(new PlatformDriver("ferry").Drawn(client) == null, "a platform that the level lacks was found");
    }

    static void AFlierPlaysItsOwnLocomotion()
    {
        using var loop = Hunt(new Submitter());
        var animator = new Animator();
        var driver = new AnimatorDriver(animator);
        loop.Drawing += client => { if (client.ReadEnemies().Length > 1) driver.Draw(client, client.ReadEnemies().ToArray()[1]); };
        loop.Client!.Command(@"{""type"": ""spawn"", ""kind"": ""bat"", ""at"": [9, 0, 9]}");
        Run(loop, 40);
        var calls = string.Join(" ", animator.Calls!);
        Hold(calls == "flight" && animator.Velocity.Y > 1, $"{calls} at {animator.Velocity}");
    }
}
