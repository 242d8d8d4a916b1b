using System.Linq;
using Muster.Samples;
using Muster.Unity;
using UnityEngine;
using static Muster.Tests.Program;
using Numerics = System.Numerics;

namespace Muster.Tests
{
    internal static class ComponentTests
    {
        public static void TheSamplesCrowsFlyToTheirTargetBeakFirst()
        {
            GameObject.All.Clear();
            World world = new GameObject("Sample").AddComponent<Crows>().GetComponentInParent<MusterWorld>()!.World;
            GameObject.Play(14);
            Transform[] crows = Bodies("Crow");
            Expect(crows.Length == 60 && crows.Average(crow => crow.position.x) > 30);
            Expect(Enumerable.Range(0, 60).Average(row => Numerics.Vector3.Dot(
                Numerics.Vector3.Transform(Numerics.Vector3.UnitZ, crows[row].rotation.Value),
                Numerics.Vector3.Normalize(world.Velocities[row]))) > 0.95);
            GameObject.All.ToList().ForEach(Object.Destroy);
        }

        public static void ANoseUpAndARightWingDownAreSoInUnity()
        {
            Numerics.Quaternion turn = Conversions.Attitude(heading: -90, pitch: 30, roll: 20).Value;
            Expect(IsNear(Numerics.Vector3.Transform(Numerics.Vector3.UnitZ, turn), 0, 0.5f, 0.87f));
            Expect(Numerics.Vector3.Transform(Numerics.Vector3.UnitX, turn).Y < -0.2);
        }

        public static void AnObstacleFollowsItsTransform()
        {
            MusterWorld owner = NewWorld();
            MusterObstacle wall = Beneath<MusterObstacle>(owner);
            wall.transform.position = new Vector3(5, 1, 0);
            wall.transform.localScale = new Vector3(10, 2, 0.2f);
            wall.transform.eulerAngles = new Vector3(0, 45, 0);
            GameObject.Play(0.02f);
            // In Unity a positive turn about y takes +x towards -z.
            Expect(owner.World.Raycast((8, -9), (8, 9)) is Hit hit && hit.At.Z < -3);
            Object.Destroy(wall.gameObject);
            Expect(owner.World.Obstacles().Length == 0);
        }

        public static void BodiesStandOnALevelAndLeaveWithTheirAgents()
        {
            MusterWorld owner = NewWorld();
            Floor(owner).transform.position = new Vector3(-6, 2, -6);
            MusterGroup group = Beneath<MusterGroup>(owner);
            group.transform.position = new Vector3(0, 2, 0);
            group.prefab = new GameObject("Walker");
            group.prefab.SetActive(false);
            group.Configuring += options => options.Count = 3;
            GameObject.Play(0.1f);
            Expect(Bodies("Walker").Count(body => Mathf.Abs(body.position.y - 2) < 0.05) == 3);
            owner.World.Select(new AgentId(1)).Remove();
            GameObject.Play(0.02f);
            Expect(Bodies("Walker").Length == 2 && group.BodyOf(new AgentId(1)) is null);
            Object.Destroy(group.gameObject);
            Expect(Bodies("Walker").Length == 0 && owner.World.Count == 0);
        }

        public static void AnAgentLeavesWithItsDestroyedBody()
        {
            MusterWorld owner = NewWorld();
            MusterGroup group = Beneath<MusterGroup>(owner);
            (group.count, group.prefab) = (3, new GameObject("Walker"));
            group.prefab.SetActive(false);
            GameObject.Play(0.1f);
            Object.Destroy(group.BodyOf(new AgentId(1))!.gameObject);
            group.Send("Update");
            Expect(group.BodyOf(new AgentId(1)) is null);
            GameObject.Play(0.1f);
            Expect(Bodies("Walker").Length == 2 && owner.World.Count == 2);
        }

        public static void AMirroredFloorFacesUp()
        {
            MusterWorld owner = NewWorld();
            Floor(owner).transform.localScale = new Vector3(-1, 1, 1);
            Expect(IsNear(owner.World.Nearest((-6, 6)), -6, 0, 6));
        }

        public static void AnObjectInAStaticBatchHasOnlyItsOwnTrianglesAndIsNotMovedTwice()
        {
            MusterWorld owner = NewWorld();
            MeshFilter floor = Floor(owner);
            floor.transform.position = new Vector3(50, 2, 0);
            MeshRenderer renderer = floor.gameObject.AddComponent<MeshRenderer>();
            (renderer.isPartOfStaticBatch, renderer.subMeshStartIndex) = (true, 1);
            Expect(IsNear(owner.World.Nearest((9, 3)), 9, 0, 3) && IsNear(owner.World.Nearest((3, 9)), 6, 0, 6, 1));
        }

        public static void AMeshThatCannotBeReadIsNamed()
        {
            MusterWorld owner = NewWorld();
            MeshFilter floor = Floor(owner);
            (floor.name, floor.sharedMesh.isReadable) = ("Yard", false);
            Expect(Thrown<System.InvalidOperationException>(() => _ = owner.World).Message.Contains("Yard cannot be read"));
        }

        /// <summary>Makes the level a square of 12 m, with a submesh for each of its two triangles.</summary>
        private static MeshFilter Floor(MusterWorld owner)
        {
            owner.level = new[] { Beneath<MeshFilter>(owner) };
            owner.level[0].sharedMesh = new Mesh
            {
                vertices = new Vector3[] { new(0, 0, 0), new(0, 0, 12), new(12, 0, 12), new(12, 0, 0) },
                Parts = new[] { new[] { 0, 1, 2 }, new[] { 0, 2, 3 } },
            };
            return owner.level[0];
        }

        private static MusterWorld NewWorld()
        {
            GameObject.All.Clear();
            return new GameObject("World").AddComponent<MusterWorld>();
        }

        private static T Beneath<T>(MusterWorld owner) where T : Component, new()
        {
            var child = new GameObject(typeof(T).Name);
            child.transform.SetParent(owner.transform);
            return child.AddComponent<T>();
        }

        private static Transform[] Bodies(string name) =>
            GameObject.All.Where(one => one.name == name && one.activeSelf).Select(one => one.transform).ToArray();
    }
}
