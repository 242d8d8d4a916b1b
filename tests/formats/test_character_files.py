"""What a character's file holds reaches the shot, as three.js shows it and the validator accepts it."""

import base64
import json
import struct

import numpy as np
import pytest
from marionette import CORNERS, Marionette

from shots import muster, node_named, read_gltf, run_scene
from strider import one_pixel

SCENE = """
    duration = 2
    preroll = 2
    order = [{{ group = "a", go = {{ to = [90, 0] }} }}]
    [[group]]
    name = "a"
    positions = [[0, 0]]
    model = {{ file = "marionette.gltf", size = 2 {keys} }}
    {kind}
"""
WALKER = 'kind = "crowd"'
FLYER = 'kind = "flock"\naltitude = [5, 6]'
# One lossless pixel.
WEBP = b"RIFF\x1a\0\0\0WEBPVP8L\x0d\0\0\0\x2f\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0"


def shoot(folder, model, keys="", kind=WALKER, times=(0,)):
    """The run's output, and the shot as three.js loads it."""
    model.write(folder)
    stdout = run_scene(folder, SCENE.format(keys=keys, kind=kind), "-o shot.glb")
    return stdout, read_gltf(folder / "shot.glb", times, "a_0_skin")


def read_glb(path):
    """The file's JSON, and a function that gives the bytes of a buffer view."""
    data = path.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:end])

    def view(index):
        entry = document["bufferViews"][index]
        return data[end + 8 + entry["byteOffset"] :][: entry["byteLength"]]

    return document, view


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


@pytest.mark.parametrize(
    ("backward", "forward"),
    [("Walk_Back", "Walk_Forward"), ("MM_Walk_Bwd", "MM_Walk_Fwd"), ("Walk_A", "Walk_B2")],
)
def test_the_clip_that_travels_forward_is_taken_and_told(tmp_path, backward, forward):
    model = Marionette()
    model.document["animations"] = [model.walk(backward, -1), model.walk(forward)]
    stdout, gltf = shoot(tmp_path, model)
    assert f'clips of marionette: walk = "{forward}"' in stdout
    nose = gltf["vertices"][0, -4:]
    assert nose[3] - nose[0] == pytest.approx([0.5, 0, 0], abs=0.05)


def test_the_only_clip_is_taken_whatever_its_name(tmp_path):
    model = Marionette()
    model.document["animations"][0]["name"] = "mixamo.com"
    assert 'walk = "mixamo.com"' in shoot(tmp_path, model)[0]


def test_parts_that_are_left_out_or_hidden_are_not_worn_and_instances_are(tmp_path):
    model = Marionette()
    copies = {"TRANSLATION": model.writer.add([[0, 0, 0], [0, -0.2, 0], [0, -0.4, 0]], "VEC3")}
    model.document["nodes"][3]["children"] = [4, 6, 7]
    model.document["nodes"] += [
        {"name": "spear", "mesh": 2, "children": [5]},
        {"name": "pennant", "mesh": 2},
        {"mesh": 2, "extensions": {"KHR_node_visibility": {"visible": False}}},
        {"mesh": 2, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": copies}}},
    ]
    vertices = shoot(tmp_path, model, ', leave_out = ["spear"]')[1]["vertices"][0]
    assert len(vertices) == 4 * 7
    assert np.diff(vertices[-12::4, 2]) == pytest.approx([-0.2, -0.2], abs=0.01)
    (tmp_path / "scene.toml").write_text(SCENE.format(keys=', leave_out = ["spaer"]', kind=WALKER))
    assert "did you mean `spear`?" in muster(tmp_path, "check scene.toml").stderr


def test_a_clip_of_morph_weights_flaps_and_a_still_target_is_part_of_the_mesh(tmp_path):
    model = Marionette()
    add = model.writer.add
    lift, stretch = (add(np.outer([0, 0, 0, 1], way), "VEC3") for way in ([0, 1, 0], [0, 0, 1]))
    model.primitive(2)["targets"] = [{"POSITION": stretch}, {"POSITION": lift}]
    keys = add([0.5, 0, 0.5, 0.4, 0.5, 0], "SCALAR")
    sampler = {"input": add([0, 0.25, 0.5], "SCALAR"), "output": keys}
    channel = {"sampler": 0, "target": {"node": 3, "path": "weights"}}
    model.document["animations"] = [{"name": "fly", "samplers": [sampler], "channels": [channel]}]
    gltf = shoot(tmp_path, model, kind=FLYER, times=np.arange(60) / 60)[1]
    axes = node_named(gltf, "a_0")["frames"][:, :3]
    nose = gltf["vertices"][:, -4:]
    # In the file's units, by the nose's width of 0.1.
    unit = np.linalg.norm(nose[0, 1] - nose[0, 0]) / 0.1
    tips = np.einsum("tak,tk->ta", axes / 2, nose[:, 3] - nose[:, 0]) / unit
    assert tips[:, 2] == pytest.approx(1, abs=0.01)
    assert [tips[:, 1].min(), tips[:, 1].max()] == pytest.approx([0, 0.4], abs=0.02)
    assert tips[:30, 1] == pytest.approx(tips[30:, 1], abs=0.02)
    assert read_glb(tmp_path / "shot.glb")[0]["meshes"][0]["primitives"][0]["targets"][1:] == []


def test_a_mirrored_part_is_not_inside_out(tmp_path):
    model = Marionette()
    model.document["nodes"][1]["scale"] = [-1, 1, 1]
    parts = shoot(tmp_path, model)[1]["vertices"][0].reshape(-1, 4, 3)
    document, view = read_glb(tmp_path / "shot.glb")
    for corners, primitive in zip(parts, document["meshes"][0]["primitives"], strict=True):
        indices = view(document["accessors"][primitive["indices"]]["bufferView"])
        faces = corners[np.frombuffer(indices, "<u4").reshape(-1, 3)] - corners.mean(axis=0)
        assert (np.linalg.det(faces) > 0).all()


def test_any_set_of_coordinates_and_any_texture_is_passed_on(tmp_path):
    model = Marionette()
    for k in range(3):
        coordinates = model.writer.add(CORNERS[:, :2], "VEC2")
        model.primitive(1)["attributes"][f"TEXCOORD_{k}"] = coordinates
    model.primitive(1)["material"] = 0
    model.document |= {
        "extensionsRequired": ["EXT_texture_webp"],
        "images": [{"uri": data_uri(image)} for image in (one_pixel(), WEBP)],
        "textures": [{"source": 0}, {"extensions": {"EXT_texture_webp": {"source": 1}}}, {}],
        "materials": [
            {
                "occlusionTexture": {"index": 0, "texCoord": 2},
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}},
                "emissiveTexture": {"index": 2},
            }
        ],
    }
    shoot(tmp_path, model)
    document, view = read_glb(tmp_path / "shot.glb")
    assert [view(image["bufferView"]) for image in document["images"]] == [one_pixel(), WEBP]
    assert document["extensionsRequired"] == ["EXT_texture_webp"]


def test_what_a_character_loses_is_named(tmp_path):
    model = Marionette()
    model.primitive(2)["mode"] = 1
    model.document["extensionsUsed"] = ["ACME_cloth", "KHR_materials_sheen"]
    model.write(tmp_path)
    (tmp_path / "scene.toml").write_text(SCENE.format(keys="", kind=WALKER))
    warnings = muster(tmp_path, "check scene.toml").stderr
    assert warnings.count("warning: ") == 2
    assert "ACME_cloth is ignored" in warnings and "points and lines" in warnings
